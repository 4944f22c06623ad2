import { WRAPPER_UID_LABEL } from '../../appwrapper/api';
import { toTimestamp } from '../../kube';
import { HOLD_TAINT, holdingRolloutOf } from '../../placement';
import { installed } from '../__fixtures__/Agent';
import { HOUR, MINUTE, node, SECOND } from '../__fixtures__/manifests';
import { validateRollout } from '../api/validation';
import { findBusyNodes } from './findBusyNodes';
import { holdPatch, wantedHolds } from './nodeMarks';

const WAIT = { policy: 'Wait' };

const jobOn = (nodeName, labels = { [WRAPPER_UID_LABEL]: 'uid' }) => ({
  metadata: { namespace: 'team', name: `job-${nodeName}`, labels },
  spec: { nodeName, containers: [] },
});

/** Three nodes, of which a test says which are busy. Unless it says otherwise, taints are seen at once. */
function busyCluster(strategy, busy, outside = {}) {
  const agent = installed(3, strategy);
  const { world } = agent;
  const jobs = new Set(busy);
  const snapshot = world.snapshot.bind(world);
  world.snapshot = daemonSet => ({
    ...snapshot(daemonSet),
    work: { pods: [...jobs].map(name => jobOn(name)), wrappers: [] },
    isPrivileged: true,
    taintsSeenAt: new Map(['n1', 'n2', 'n3'].map(name => [name, 0])),
    ...outside,
  });
  const held = (listed = ['ops']) => [
    ...wantedHolds([agent.object], world.replicaSets, listed).keys(),
  ];
  return { agent: agent.update('v2').wait(MINUTE), jobs, held };
}

it('counts bound pods of wrappers and of the selector, until they end', () => {
  const pods = [
    jobOn('wrapped'),
    jobOn('selected', { app: 'db' }),
    jobOn('other', {}),
    jobOn(undefined),
    { ...jobOn('ended'), status: { phase: 'Succeeded' } },
  ];
  const selector = { matchLabels: { app: 'db' } };
  const busy = findBusyNodes({ pods, wrappers: [] }, selector, 0);
  expect([...busy.keys()]).toEqual(['wrapped', 'selected']);
});

it('prefers an idle node for the canary', () => {
  const canary = { validationMode: 'manual' };
  const { agent } = busyCluster({ busyNodes: {}, canary }, ['n1', 'n2']);
  expect(agent.nodesWith('v2')).toEqual(['n3']);
});

it('updates idle nodes, holds one busy node, and names those that it waits for', () => {
  const { agent, jobs, held } = busyCluster({ busyNodes: WAIT }, ['n1', 'n2']);
  expect(agent.nodesWith('v2')).toEqual(['n3']);
  expect(held()).toEqual(['n1']);
  expect(held([])).toEqual([]);
  expect(agent.condition('Ready')).toMatchObject({
    reason: 'WaitingForJobs',
    message: expect.stringMatching(/jobs on n1.*n2/),
  });
  jobs.clear();
  agent.world.run(0);
  agent.until('Up to date');
  expect(held()).toEqual([]);
});

it('replaces no agent before its taint has been seen', () => {
  const unseen = { taintsSeenAt: new Map() };
  const { agent, held } = busyCluster({ busyNodes: WAIT }, [], unseen);
  expect(held()).toEqual(['n1']);
  expect(agent.nodesWith('v2')).toEqual([]);
});

describe('a pod that the scheduler may be binding', () => {
  function withUnboundPod(createdAfterTaint) {
    const pod = jobOn(undefined);
    const work = { pods: [pod], wrappers: [] };
    const taintsSeenAt = new Map();
    const { agent } = busyCluster({ busyNodes: WAIT }, [], {
      work,
      taintsSeenAt,
    });
    const { now } = agent.world;
    pod.metadata.creationTimestamp = toTimestamp(now + createdAfterTaint);
    taintsSeenAt.set('n1', now);
    return { agent: agent.wait(30 * SECOND), pod };
  }

  it('keeps the agent, and is waited for if it lands on the node', () => {
    const { agent, pod } = withUnboundPod(0);
    expect(agent.nodesWith('v2')).toEqual([]);
    pod.spec.nodeName = 'n1';
    expect(agent.wait(5 * MINUTE).nodesWith('v2')).toEqual([]);
  });

  it('does not once it is found unschedulable', () => {
    const { agent, pod } = withUnboundPod(0);
    pod.status = { conditions: [{ type: 'PodScheduled', status: 'False' }] };
    expect(agent.wait(10 * SECOND).nodesWith('v2')).toEqual(['n1']);
  });

  it('does not for ever, nor if it is newer than the taint', () => {
    const { agent } = withUnboundPod(0);
    expect(agent.wait(2 * MINUTE).nodesWith('v2')).toEqual(['n1']);
    expect(withUnboundPod(5 * SECOND).agent.nodesWith('v2')).toEqual(['n1']);
  });
});

it('goes ahead after maxWait', () => {
  const busyNodes = { ...WAIT, maxWait: '10m' };
  const { agent } = busyCluster({ busyNodes }, ['n1', 'n2', 'n3']);
  expect(agent.wait(8 * MINUTE).nodesWith('v2')).toEqual([]);
  expect(agent.wait(2 * MINUTE).nodesWith('v2')).toEqual(['n1']);
});

it('releases its nodes in a pause', () => {
  const { agent, held } = busyCluster({ busyNodes: WAIT }, ['n1']);
  expect(held()).toEqual(['n1']);
  agent.act('pause').wait(MINUTE);
  expect(held()).toEqual([]);
});

it('rolls a failed canary back under a job', () => {
  const canary = { validationMode: 'manual' };
  const { agent, jobs } = busyCluster({ busyNodes: WAIT, canary }, []);
  expect(agent.nodesWith('v2')).toEqual(['n1']);
  jobs.add('n1');
  expect(agent.act('fail').wait(MINUTE).nodesWith('v1')).toHaveLength(3);
});

it('replaces a broken agent under a job', () => {
  const { agent } = busyCluster({ busyNodes: WAIT }, ['n1', 'n2', 'n3']);
  agent.befall('n3', { unready: true }).wait(MINUTE);
  expect(agent.nodesWith('v2')).toEqual(['n3']);
});

it('stalls when a job keeps a node for a day', () => {
  const { agent } = busyCluster({ busyNodes: WAIT }, ['n1']);
  agent.world.now += 24 * HOUR;
  agent.wait(MINUTE);
  expect(agent.condition('Stalled').reason).toBe('JobsDoNotEnd');
});

it('holds nothing in a namespace that is not listed, and says so', () => {
  const unlisted = { isPrivileged: false };
  const { agent, held } = busyCluster({ busyNodes: WAIT }, ['n1'], unlisted);
  expect(agent.condition('Stalled').reason).toBe('NamespaceNotPrivileged');
  expect([...held(), ...agent.nodesWith('v2')]).toEqual([]);
  agent.setStrategy({ busyNodes: { maxHeld: 0 } }).wait(MINUTE);
  expect(agent.nodesWith('v2')).toEqual(['n2', 'n3']);
});

it('says so too when a Setting outdates the pods of its first revision', () => {
  const agent = installed(3, { busyNodes: WAIT });
  agent.addSetting('large', {}, { requests: { cpu: '2' } });
  expect(agent.wait(MINUTE).condition('Stalled')).toMatchObject({
    status: 'True',
    reason: 'NamespaceNotPrivileged',
  });
});

it('does not stall there for a new node, where no agent is replaced', () => {
  const agent = installed(3).update('v2');
  agent.until('Up to date');
  agent.world.putNode('n4');
  agent.setStrategy({ busyNodes: WAIT }).wait(0);
  expect(agent.condition('Ready').reason).toBe('RollingUpdate');
});

it('stalls while a held node does not get its taint', () => {
  const taintsSeenAt = new Map();
  const { agent } = busyCluster({ busyNodes: WAIT }, [], { taintsSeenAt });
  expect(agent.wait(2 * MINUTE).condition('Stalled')).toMatchObject({
    status: 'True',
    reason: 'NodeNotTainted',
    message: expect.stringContaining('n1'),
  });
  for (const name of ['n1', 'n2', 'n3']) taintsSeenAt.set(name, 0);
  agent.until('Up to date');
});

it("keeps others' taints, and names the version that it read them from", () => {
  const theirs = { key: 'theirs', effect: 'NoSchedule' };
  const plain = node('n1', { taints: [theirs] });
  const { metadata, spec } = holdPatch(plain, 'ops/gpu.driver');
  expect(metadata).toEqual({ resourceVersion: '1' });
  expect(spec.taints).toMatchObject([theirs, { key: HOLD_TAINT }]);
  const held = { ...plain, spec };
  expect(holdingRolloutOf(held)).toBe('ops/gpu.driver');
  expect(holdPatch(held, 'ops/gpu.driver')).toBeUndefined();
  expect(holdPatch(held, undefined).spec.taints).toEqual([theirs]);
});

it.each([
  [{ maxWait: '1h' }, 'maxWait'],
  [{ ...WAIT, afterMaxWait: 'Requeue' }, 'afterMaxWait'],
  [{ podSelector: { matchLabels: { 'a b': 'c' } } }, 'podSelector'],
])('refuses %j', (busyNodes, field) => {
  const spec = { ...installed(1).object.spec, strategy: { busyNodes } };
  expect(validateRollout({ spec })).toMatchObject([
    { field: `spec.strategy.busyNodes.${field}` },
  ]);
});
