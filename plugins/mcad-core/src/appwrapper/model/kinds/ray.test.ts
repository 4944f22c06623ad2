import { template, v1beta2, wrapper } from '../../../__fixtures__/queueObjects';
import { rayCluster, rayJob, raySpec } from '../../../__fixtures__/workloads';
import { ABSENT, admitted, step } from '../../../__fixtures__/wrapperSteps';
import { toResourceList } from '../../../placement';
import { readWrapper, totalRequests } from '..';

const demandOf = item =>
  toResourceList(totalRequests(readWrapper(wrapper('w', [item])).podSets));
const created = item =>
  step(admitted(wrapper('w', [item])), { sightings: [ABSENT] }).manifest.spec;
const SUBMITTER = { cpu: '500m', memory: '200Mi' };

it.each([
  ['a group with no replicas', rayCluster(raySpec({})), { pods: '1' }],
  [
    'a group with only a least',
    rayCluster(raySpec({ minReplicas: 2 })),
    { pods: '3' },
  ],
  [
    'the autoscaler',
    rayCluster({ enableInTreeAutoscaling: true }),
    { pods: '2', cpu: '500m', memory: '512Mi' },
  ],
  ['the default submitter', rayJob(), { pods: '3', ...SUBMITTER }],
  [
    'a submitter of its own',
    rayJob({ submitterPodTemplate: template({ cpu: 2 }) }),
    { pods: '3', cpu: '2' },
  ],
  [
    'a submitter beside the head',
    rayJob({ submissionMode: 'SidecarMode' }),
    { pods: '2', ...SUBMITTER },
  ],
  [
    'a submission over HTTP',
    rayJob({ submissionMode: 'HTTPMode' }),
    { pods: '2' },
  ],
])('counts %s as KubeRay makes it', (_, item, demand) => {
  expect(demandOf(item)).toEqual(demand);
});

it('adds the default submitter to a declaration that does not know of it, with no warning', () => {
  const custompodresources = [1, 1].map(replicas => ({
    replicas,
    requests: {},
  }));
  const entry = { generictemplate: rayJob(), custompodresources };

  expect(demandOf(entry)).toEqual({ pods: '3', ...SUBMITTER });
  expect(readWrapper(wrapper('w', [entry])).items[0].warning).toBeUndefined();
});

it('creates a RayJob with a submitter that is labelled, and a cluster that ends with the job', () => {
  const head = { spec: { containers: [{ name: 'ray', image: 'ray:2' }] } };

  expect(
    created(rayJob({ rayClusterSpec: { headGroupSpec: { template: head } } })),
  ).toMatchObject({
    shutdownAfterJobFinishes: true,
    submitterPodTemplate: {
      metadata: { labels: { 'mcad.dev/appwrapper-uid': 'uid-w' } },
      spec: { restartPolicy: 'Never', containers: [{ image: 'ray:2' }] },
    },
  });
});

it.each([
  ['its own deletion rules', { deletionStrategy: {} }],
  [
    'a cluster that is not its own',
    { rayClusterSpec: undefined, clusterSelector: { a: 'b' } },
  ],
])('does not ask for a shutdown that KubeRay refuses beside %s', (_, spec) => {
  expect(created(rayJob(spec)).shutdownAfterJobFinishes).toBeUndefined();
});

it('tells Kueue the true count of each template that it can read from the spec', () => {
  const item = rayJob({
    rayClusterSpec: raySpec({ replicas: 2, numOfHosts: 4 }),
  });
  const podSets = [
    {
      path: 'template.spec.rayClusterSpec.workerGroupSpecs[0].template',
      replicas: 2,
    },
    {
      path: 'template.spec.rayClusterSpec.headGroupSpec.template',
      replicas: 1,
    },
  ];

  const { status } = admitted(v1beta2('w', [{ template: item, podSets }]));

  expect(status.componentStatus[0].podSets).toEqual([
    { ...podSets[0], replicas: 8 },
    podSets[1],
  ]);
});
