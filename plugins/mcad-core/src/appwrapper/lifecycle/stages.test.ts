import {
  deployed,
  template,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import {
  jobSet,
  leaderWorkerSet,
  plainJob,
  podOf,
  pyTorchJob,
  rayCluster,
  rayJob,
  raySpec,
  readyPodOf,
  replicatedJob,
  statefulSet,
} from '../../__fixtures__/workloads';
import { after, recordAfter } from '../../__fixtures__/wrapperSteps';

const DAY = 86_400;
const afterFirst = status =>
  jobSet({
    replicatedJobs: [
      replicatedJob('first'),
      replicatedJob('second', { dependsOn: [{ name: 'first', status }] }),
    ],
  });
const chain = jobSet({
  replicatedJobs: ['a', 'b', 'c'].map((name, at, all) =>
    replicatedJob(name, {
      dependsOn: all
        .slice(0, at)
        .slice(-1)
        .map(earlier => ({ name: earlier, status: 'Complete' })),
    }),
  ),
});
const inOrder = jobSet({
  startupPolicy: { startupPolicyOrder: 'InOrder' },
  replicatedJobs: [replicatedJob('first'), replicatedJob('second')],
});
const ownSubmitter = rayJob({ submitterPodTemplate: template() });
const scaled = minReplicas =>
  rayCluster(
    raySpec({ replicas: 4, minReplicas }, { enableInTreeAutoscaling: true }),
  );
const elastic = pyTorchJob({
  elasticPolicy: { minReplicas: 1 },
  pytorchReplicaSpecs: { Worker: { replicas: 4, template: template() } },
});

/** Why its attempt ends if its pods stay like this. */
function endWith(object, pods) {
  const later = [1, DAY].reduce(
    (last, seconds) =>
      last.status.mcad.ending ? last : after(seconds, last, { pods }),
    deployed(object),
  );
  return (
    later.status.mcad.ending ?? recordAfter(2 * DAY, later, { pods }).ending
  )?.reason;
}

describe.each([
  ['v1beta2', item => v1beta2('w', [item]), 'TooFewPods'],
  ['v1beta1', item => wrapper('w', [item]), 'PodsNotStarted'],
])('in %s', (_, wrap, shortage) => {
  it.each([
    [
      'a RayJob whose cluster is not ready yet',
      ownSubmitter,
      [podOf(0), podOf(1)],
    ],
    [
      'a RayJob whose default submitter has no label',
      rayJob(),
      [readyPodOf(0), readyPodOf(1)],
    ],
    [
      'a RayJob whose submitter is retried',
      rayJob(),
      [readyPodOf(0), readyPodOf(1), podOf(2, 'Failed')],
    ],
    [
      'a JobSet whose first job is not complete',
      afterFirst('Complete'),
      [readyPodOf(0)],
    ],
    ['a JobSet whose first job is not ready', afterFirst('Ready'), [podOf(0)]],
    [
      'a JobSet whose first job has been cleared away',
      afterFirst('Complete'),
      [podOf(1)],
    ],
    ['a JobSet whose first two jobs have been cleared away', chain, [podOf(2)]],
    ['a JobSet in order', inOrder, [podOf(0)]],
    [
      'an ordered StatefulSet',
      statefulSet({ replicas: 3 }),
      [readyPodOf(0, 'a'), podOf(0)],
    ],
    ['a Ray group with no replicas', rayCluster(raySpec({})), [podOf(0)]],
    ['a Ray group that is scaled to nothing', scaled(0), [podOf(0)]],
    [
      'a Ray group that is scaled to its least',
      scaled(1),
      [podOf(0), podOf(1)],
    ],
    ['an elastic PyTorchJob at its least', elastic, [podOf(0)]],
    [
      'a LeaderWorkerSet whose leader is not ready',
      leaderWorkerSet({ startupPolicy: 'LeaderReady' }),
      [podOf(0)],
    ],
  ])('%s runs on', (_what, item, pods) => {
    expect(endWith(wrap(item), pods)).toBeUndefined();
  });

  it.each([
    [
      'the submitter of a ready Ray cluster',
      ownSubmitter,
      [readyPodOf(0), readyPodOf(1)],
    ],
    [
      'a job after one that is complete',
      afterFirst('Complete'),
      [podOf(0, 'Succeeded')],
    ],
    ['a job after one that is ready', inOrder, [readyPodOf(0)]],
    ['the least of a Ray group', scaled(1), [podOf(0)]],
    ['the workers of a LeaderWorkerSet', leaderWorkerSet(), [podOf(0)]],
    ['the first pod of a StatefulSet', statefulSet({ replicas: 3 }), []],
  ])('%s is missed', (_what, item, pods) => {
    expect(endWith(wrap(item), pods)).toBe(shortage);
  });
});

it('gives each stage a whole grace of its own', () => {
  const one = [readyPodOf(0, 'a'), podOf(0, 'Pending')];
  const two = [readyPodOf(0, 'a'), readyPodOf(0, 'b'), podOf(0, 'Pending')];
  const first = after(
    1,
    deployed(v1beta2('w', [statefulSet({ replicas: 3 })])),
    { pods: one },
  );
  const second = after(250, first, { pods: two });

  expect(recordAfter(549, second, { pods: two }).ending).toBeUndefined();
  expect(recordAfter(550, second, { pods: two }).ending.message).toContain(
    '2 of the 3 pods that it needs',
  );
});

it('tells an outside queue that the pods of the present stage are ready', () => {
  const { status } = after(
    1,
    deployed(v1beta2('w', [afterFirst('Complete')])),
    { pods: [podOf(0)] },
  );
  expect(status.conditions).toContainEqual(
    expect.objectContaining({ type: 'PodsReady', status: 'True' }),
  );
});

it('records no stage where all pods start together', () => {
  expect(
    recordAfter(1, deployed(v1beta2('w', [plainJob()]))).stage,
  ).toBeUndefined();
});
