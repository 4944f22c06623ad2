import {
  deployed,
  GPU,
  job,
  manifest,
  node,
  template,
  v1beta2,
} from '../../__fixtures__/queueObjects';
import { leaderWorkerSet } from '../../__fixtures__/workloads';
import { after } from '../../__fixtures__/wrapperSteps';
import { whyNotStart } from '../../placement';
import { healthReadFrom, NODE_HEALTH_LABEL } from './nodeHealth';
import { readWrapper } from './wrapper';

const read = (...entries) => readWrapper(v1beta2('w', entries));
const counts = ({ podSets }) => podSets.map(set => set.count);
const PATH = 'template.spec.template';

it('takes the declared pod sets of a kind that it does not know', () => {
  const widget = manifest('example.test/v1', 'Widget', 'x', {
    spec: { template: template(), spare: template() },
  });
  expect(
    counts(read({ template: widget, podSets: [{ path: PATH, replicas: 5 }] })),
  ).toEqual([5]);
});

it('fits what a LeaderWorkerSet really makes, and warns of a wrong declaration', () => {
  const set = manifest('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', 'x', {
    spec: {
      replicas: 2,
      leaderWorkerTemplate: { size: 3, workerTemplate: template() },
    },
  });
  const podSets = [
    { path: 'template.spec.leaderWorkerTemplate.workerTemplate', replicas: 3 },
  ];

  const wrapper = read({ template: set, podSets });

  expect(counts(wrapper)).toEqual([6]);
  expect(wrapper.items[0]).toMatchObject({
    warning: expect.stringContaining('makes 6'),
    component: { podSets: [{ ...podSets[0], replicas: 6 }] },
  });
});

it('tells an outside queue of a template that the declaration leaves out', () => {
  const templates = { leaderTemplate: template(), workerTemplate: template() };
  const set = leaderWorkerSet({
    replicas: 4,
    leaderWorkerTemplate: { size: 8, ...templates },
  });
  const podSets = [
    { path: 'template.spec.leaderWorkerTemplate.workerTemplate', replicas: 1 },
  ];

  expect(
    read({ template: set, podSets }).items[0].component.podSets,
  ).toMatchObject([
    { path: podSets[0].path, replicas: 28 },
    { path: 'template.spec.leaderWorkerTemplate.leaderTemplate', replicas: 4 },
  ]);
});

it('charges the replicas beside a template of an unknown kind that is declared with fewer', () => {
  const widget = manifest('example.test/v1', 'Widget', 'x', {
    spec: { replicas: 8, template: template() },
  });
  expect(counts(read({ template: widget, podSets: [{ path: PATH }] }))).toEqual(
    [8],
  );
});

it('keeps the pod sets that an outside queue admitted a running wrapper with', () => {
  const object = deployed(v1beta2('w', [leaderWorkerSet()]));
  const componentStatus = [{ podSets: [{ path: 'as admitted', replicas: 1 }] }];

  const { status } = after(1, {
    ...object,
    status: { ...object.status, componentStatus },
  });

  expect(status.componentStatus).toMatchObject(componentStatus);
});

it('refuses a path that is declared twice', () => {
  const podSets = [{ path: PATH }, { path: PATH }];
  expect(read({ template: job('j', {}), podSets }).problem).toContain(
    'repeats an earlier path',
  );
});

it('merges podSetInfos into what is created and what is fitted, and leaves the spec alone', () => {
  const written = job(
    'j',
    {},
    { tolerations: [{ key: 'a' }], schedulingGates: [{ name: 'g' }] },
  );
  const before = JSON.stringify(written);
  const info = {
    nodeSelector: { zone: 'b' },
    tolerations: [{ key: 'b' }],
    schedulingGates: [{ name: 'g' }, { name: 'h' }],
  };

  const { items, podSets } = read({ template: written, podSetInfos: [info] });

  expect(items[0].manifest.spec.template.spec).toMatchObject({
    ...info,
    tolerations: [{ key: 'a' }, { key: 'b' }],
  });
  expect(podSets[0].rules).toMatchObject([{ nodeSelector: { zone: 'b' } }]);
  expect(JSON.stringify(written)).toBe(before);
});

it.each([
  [{ [GPU]: 1 }, NODE_HEALTH_LABEL, NODE_HEALTH_LABEL, 'TESTING', 'affinity'],
  [{ [GPU]: 1 }, NODE_HEALTH_LABEL, NODE_HEALTH_LABEL, 'WARN', undefined],
  [{ cpu: 1 }, NODE_HEALTH_LABEL, NODE_HEALTH_LABEL, 'EVICT', undefined],
  [{ [GPU]: 1 }, 'health', 'health', 'EVICT', 'affinity'],
  [{ [GPU]: 1 }, '', NODE_HEALTH_LABEL, 'EVICT', undefined],
])('fits %j, reading "%s", on a node with %s=%s', (requests, flag, ...rest) => {
  const [key, value, mismatch] = rest;
  const [rules] = read(job('j', requests)).podSets[0].rules;
  const labelled = node('n', {}, { labels: { [key]: value } });
  expect(whyNotStart(rules, healthReadFrom(flag)(labelled))).toBe(mismatch);
});
