import {
  allocated,
  claim,
  claimTemplate,
  deviceClass,
  fromTemplate,
  sharing,
  slice,
  times,
} from '../../__fixtures__/deviceObjects';
import {
  deployed,
  GPU,
  job,
  meta,
  node,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { flatTree, forestOf } from '../../__fixtures__/quotaObjects';
import { toMicroTime } from '../../kube';
import { finalRows, readUsage } from '../../usage/readUsage';
import { Members } from '../members/Members';
import {
  at,
  gpuSeconds,
  H100_NODE,
  podRun,
  stamp,
  startReplica,
} from './__fixtures__/replica';

const running = (name, record = {}) =>
  deployed(wrapper(name, [job(name, { [GPU]: 1 })]), {
    quota: { teams: 'vision' },
    ...record,
  });
const ended = (name, reason, result = 'Requeued') =>
  running(name, { phase: 'Removing', ending: { result, reason, message: '' } });

const rowsAt = ({ usage }, seconds) => usage.rows([], at(seconds));
const used = rows => rows.filter(row => gpuSeconds([row]) > 0);

describe('whose use it is', () => {
  it("follows its attempt's leaves and its node's flavor, in cores, GiB and devices", () => {
    const requests = { [GPU]: 2, cpu: '500m', memory: '4Gi' };
    const replica = startReplica({
      wrappers: [running('a')],
      pods: [podRun('a', { requests })],
    });

    expect(used(rowsAt(replica, 7200))).toMatchObject([
      {
        ...{ day: '2026-03-01', namespace: 'team', flavor: 'H100' },
        quota: { teams: 'vision' },
        hours: { [GPU]: 4, cpu: 1, memory: 8 },
        running: { [GPU]: 2, cpu: 0.5, memory: 4 },
      },
    ]);
  });

  it('stays so after the wrapper and the node have gone', () => {
    const [owner, pod] = [running('a'), podRun('a')];
    const replica = startReplica({ wrappers: [owner], pods: [pod] });
    replica.usage.pods.noteWrapper(owner, undefined);
    replica.usage.noteNode('n1', undefined);
    replica.clock.seconds = 30;
    replica.usage.notePod(podRun('a', { deletionTimestamp: stamp(30) }), false);

    expect(used(rowsAt(replica, 100))).toMatchObject([
      { quota: { teams: 'vision' }, flavor: 'H100' },
    ]);
    expect(gpuSeconds(rowsAt(replica, 100))).toBe(30);
  });

  it.each(['pod', 'wrapper'])(
    'ends with the attempt where the end of a pod was missed, and the %s is heard of first',
    first => {
      const [owner, pod] = [running('a'), podRun('a')];
      const { admittedAt } = owner.status.mcad;
      const requeued = running('a', {
        phase: 'Queued',
        admittedAt: undefined,
        earlierAttempts: [{ number: 1, admittedAt, endedAt: stamp(20) }],
      });
      const replica = startReplica({ wrappers: [owner], pods: [pod] });
      const news = [
        () => replica.usage.notePod(pod, false),
        () => replica.usage.pods.noteWrapper(owner, requeued),
      ];
      replica.clock.seconds = 50;
      for (const tell of first === 'pod' ? news : news.reverse()) tell();

      expect(gpuSeconds(rowsAt(replica, 100))).toBe(20);
    },
  );

  it.each([
    ['stopped', running('a', { phase: 'Removing', removingSince: stamp(20) })],
    ['finished', running('a', { phase: 'Finished', finishedAt: stamp(20) })],
    ['deleted', undefined],
  ])('ends a pod that went unseen when its job was %s', (_, over) => {
    const [owner, pod] = [running('a'), podRun('a')];
    const replica = startReplica({ wrappers: [owner], pods: [pod] });
    replica.clock.seconds = 20;
    replica.usage.pods.noteWrapper(owner, over);
    replica.clock.seconds = 50;

    replica.usage.notePod(pod, false);

    expect(gpuSeconds(rowsAt(replica, 100))).toBe(20);
  });

  it('is put right when the wrapper comes into sight after its pod', () => {
    const replica = startReplica({ pods: [podRun('a')] });
    replica.usage.pods.noteWrapper(undefined, running('a'));

    expect(used(rowsAt(replica, 10))).toMatchObject([
      { quota: { teams: 'vision' } },
    ]);
  });

  it('goes by namespace with no tree, until there is one', () => {
    const replica = startReplica({ forest: forestOf(), pods: [podRun('a')] });
    replica.usage.meter.settle(at(100));
    replica.context.forest = forestOf(flatTree(8, { default: 8 }));
    replica.usage.refresh();

    expect(
      rowsAt(replica, 130).map(row => [row.quota, gpuSeconds([row])]),
    ).toEqual([
      [{}, 100],
      [{ teams: 'default' }, 30],
    ]);
  });

  it('counts pods outside the queue only in a managed namespace', () => {
    const replica = startReplica({
      managedNamespaces: new Set(['lab']),
      pods: ['lab', 'kube-system'].map(namespace =>
        podRun(namespace, { namespace, of: undefined }),
      ),
    });

    expect(rowsAt(replica, 60)).toMatchObject([
      { namespace: 'lab', quota: { teams: 'default' } },
    ]);
  });

  it("is its namespace's leaf for a pod that names another's, and has no wrapper", () => {
    const annotations = { 'mcad.dev/quota': 'teams=speech' };
    const leaves = { vision: { gpus: 4, namespaces: ['team'] }, speech: 4 };
    const replica = startReplica({
      forest: forestOf(flatTree(8, leaves)),
      pods: [podRun('a', { annotations })],
    });

    expect(rowsAt(replica, 60)).toMatchObject([{ quota: { teams: 'vision' } }]);
  });

  it("counts a hub's jobs on its members, and not a member's own", () => {
    const placement = { member: 'east', copyUid: 'uid-copy' };
    const replica = startReplica({ wrappers: [running('a', { placement })] });
    const members = new Members('hub', 'spread');
    members.follower = replica.usage.pods;
    const east = members.setMember({ object: { metadata: meta('east') } });
    east.noteNode('n1', H100_NODE);
    for (const name of ['copy', 'local'])
      east.notePod(`uid-${name}`, podRun(name));
    replica.clock.seconds = 50;
    members.removeMember('east');

    expect(used(rowsAt(replica, 500))).toMatchObject([
      { quota: { teams: 'vision' }, flavor: 'H100' },
    ]);
    expect(gpuSeconds(rowsAt(replica, 500))).toBe(50);
  });
});

describe('how much and how long', () => {
  it('follows an elastic job pod by pod', () => {
    const clock = { seconds: 1000 };
    const replica = startReplica({
      clock,
      wrappers: [running('a')],
      pods: [
        podRun('a-0', { of: 'a' }),
        podRun('a-1', { of: 'a', start: 200, end: 500 }),
      ],
    });

    expect(gpuSeconds(rowsAt(replica, 1000))).toBe(1300);
  });

  it('leaves out what a pod names and its node does not have', () => {
    const requests = { cpu: 1, [GPU]: 1000, 'made.up/thing': 1 };
    const replica = startReplica({
      nodes: [node('n1', { cpu: 4 })],
      pods: [podRun('a', { requests })],
    });

    expect(rowsAt(replica, 3600)[0].hours).toEqual({ cpu: 1 });
  });

  it('goes on while a device plugin is away', () => {
    const replica = startReplica({ pods: [podRun('a')] });
    replica.clock.seconds = 10;
    replica.usage.noteNode('n1', node('n1', { cpu: 4 }));
    replica.usage.notePod(podRun('a'), true);
    const restarted = startReplica({
      nodes: [node('n1', { [GPU]: 0 })],
      pods: [podRun('a')],
    });

    for (const each of [replica, restarted])
      expect(gpuSeconds(rowsAt(each, 100))).toBe(100);
  });

  it('counts a resized pod at each of its sizes', () => {
    const requests = cpu => ({ requests: { cpu } });
    const replica = startReplica({ pods: [podRun('a', requests(1))] });
    replica.clock.seconds = 3600;
    replica.usage.notePod(podRun('a', requests(3)), true);

    expect(rowsAt(replica, 7200)[0].hours).toEqual({ cpu: 4 });
  });

  it('corrects a stored total when a kubelet reports late', () => {
    const { usage, clock } = startReplica({ pods: [podRun('a')] });
    clock.seconds = 100;
    const [early] = usage.meter.records(at(100));
    usage.meter.adopt(early, at(100));
    usage.notePod(podRun('a', { end: 80 }), true);

    expect(gpuSeconds(readUsage([early], at(100)))).toBe(100);
    expect(gpuSeconds(readUsage(usage.meter.records(at(110)), at(500)))).toBe(
      80,
    );
  });

  it.each([
    ['ends', podRun('p', { end: 10 }), 10],
    ['starts', podRun('q', { start: 10 }), 40 + 30],
  ])(
    'is right after a failover, though a pod %s while the watch of the leader is silent',
    (_, pod, total) => {
      const clock = { seconds: 0 };
      const start = () => startReplica({ clock, pods: [podRun('p')] }).usage;
      const [leader, standby] = [start(), start()];
      clock.seconds = 10;
      standby.notePod(pod, true);
      clock.seconds = 30;
      const [stored] = leader.meter.records(leader.knownUntil());

      standby.meter.adopt(stored, at(30));

      expect(gpuSeconds(standby.meter.rows(at(40)))).toBe(total);
    },
  );

  it.each([
    ['adds one that ends before its own pods began', 100, 60 + 100],
    ['ignores one that has counted its own pods', 30, 170],
  ])('of the records that a restore brings back, %s', (_, start, total) => {
    const former = startReplica({ pods: [podRun('old')] }).usage;
    const [saved] = former.meter.records(at(60));
    saved.metadata.labels = { 'velero.io/restore-name': 'r' };
    const clock = { seconds: 100 };
    const { meter } = startReplica({
      clock,
      pods: [podRun('p', { start })],
    }).usage;
    meter.settle(at(120));

    meter.adopt(saved, at(200));
    meter.adopt(saved, at(200));

    expect(gpuSeconds(meter.records(at(200)).flatMap(finalRows))).toBe(total);
  });

  it("holds a node's wrong clock between a pod's creation and now", () => {
    const pod = podRun('a', { start: -1e8, end: 1e8 });
    pod.metadata.creationTimestamp = stamp(0);
    const replica = startReplica({ clock: { seconds: 40 }, pods: [pod] });

    expect(gpuSeconds(rowsAt(replica, 5000))).toBe(40);
  });

  it('does not count a pod again that ended with no time, when a drain marks it', () => {
    const replica = startReplica({ pods: [podRun('a')] });
    replica.clock.seconds = 10;
    replica.usage.notePod(podRun('a', { phase: 'Failed' }), true);
    replica.usage.meter.settle(at(100));
    replica.clock.seconds = 500;
    const conditions = [
      { type: 'Ready', status: 'False', lastTransitionTime: stamp(10) },
      {
        type: 'DisruptionTarget',
        status: 'True',
        lastTransitionTime: stamp(500),
      },
    ];
    replica.usage.notePod(podRun('a', { phase: 'Failed', conditions }), false);

    expect(gpuSeconds(rowsAt(replica, 600))).toBe(10);
    expect(gpuSeconds(rowsAt(replica, 600), 'failed')).toBe(10);
  });
});

describe('devices that pods claim', () => {
  const cluster = (...more) => ({
    nodes: [node('n1', {}, { labels: { 'kubernetes.io/hostname': 'n1' } })],
    related: [deviceClass(), slice('n1', times(4)), ...more],
  });

  it.each([
    ['runs', undefined],
    ['has ended unseen', 100],
  ])('are counted for a pod that %s', (_, end) => {
    const replica = startReplica({
      ...cluster(claimTemplate('two', { count: 2 })),
      clock: { seconds: 100 },
      pods: [podRun('a', { requests: {}, spec: fromTemplate('two'), end })],
    });

    expect(rowsAt(replica, 100)).toMatchObject([{ flavor: 'H100' }]);
    expect(gpuSeconds(rowsAt(replica, 100))).toBe(200);
  });

  it('are counted once where pods share them, also when the first ends', () => {
    const user = (name, end = undefined) =>
      podRun(name, { requests: {}, spec: sharing('both'), end });
    const replica = startReplica({
      ...cluster(allocated(claim('both'), 'n1', [0])),
      pods: [user('a'), user('b')],
    });
    replica.clock.seconds = 100;
    replica.usage.notePod(user('a', 100), true);
    replica.usage.refresh();

    expect(gpuSeconds(rowsAt(replica, 300))).toBe(300);
  });
});

describe('lost hours', () => {
  const STOPPED = { end: 100, phase: 'Failed', deletionTimestamp: stamp(100) };
  const target = reason => ({
    ...STOPPED,
    conditions: [{ type: 'DisruptionTarget', status: 'True', reason }],
  });

  it.each([
    ['a preempted attempt', ['Preempted'], STOPPED, [100, 0]],
    ["a gang's other pods", ['PodsFailed'], STOPPED, [0, 100]],
    ['a job past its time limit', ['TimeLimit', 'Failed'], STOPPED, [0, 100]],
    ['a suspended job', ['Suspended'], STOPPED, [0, 0]],
    ['a pod that had done its part', ['Preempted'], { end: 100 }, [0, 0]],
    ['a deleted job', undefined, STOPPED, [0, 0]],
    ['a pod that fails', undefined, { end: 100, phase: 'Failed' }, [0, 100]],
    ['a drained pod', undefined, target('EvictionByEvictionAPI'), [0, 100]],
    [
      "kube-scheduler's victim",
      undefined,
      target('PreemptionByScheduler'),
      [100, 0],
    ],
  ])('of %s', (_, ending, last, expected) => {
    const owner = running('a');
    const replica = startReplica({ wrappers: [owner], pods: [podRun('a')] });
    replica.usage.meter.settle(at(50));
    replica.clock.seconds = 100;
    replica.usage.notePod(podRun('a', last), false);
    // A standby may hear of the two in this order.
    replica.usage.pods.noteWrapper(owner, ending && ended('a', ...ending));

    const rows = rowsAt(replica, 200);
    expect(gpuSeconds(rows)).toBe(100);
    expect(['preempted', 'failed'].map(to => gpuSeconds(rows, to))).toEqual(
      expected,
    );
  });

  it.each([
    ['since the latest checkpoint', 70, STOPPED, 30],
    [
      'none where it exits to answer a notice',
      101,
      { end: 100, phase: 'Failed' },
      0,
    ],
  ])('are %s', (_, saved, last, lost) => {
    const [owner, victim] = [running('a'), ended('a', 'Preempted')];
    victim.status.mcad.checkpointedAt = stamp(saved);
    const replica = startReplica({ wrappers: [owner], pods: [podRun('a')] });
    replica.clock.seconds = 101;
    replica.usage.notePod(podRun('a', last), true);
    replica.usage.pods.noteWrapper(owner, victim);

    const rows = rowsAt(replica, 200);
    expect(gpuSeconds(rows, 'preempted')).toBe(lost);
    expect(gpuSeconds(rows, 'failed')).toBe(0);
  });
});

describe('waits', () => {
  const micro = seconds => toMicroTime(at(seconds));

  it('count each admission from the queue once, and no retry in place', () => {
    const attempt = (admitted, queued, earlierEnd) =>
      running('a', {
        admittedAt: micro(admitted),
        queuedAt: queued && micro(queued),
        earlierAttempts: earlierEnd && [{ endedAt: micro(earlierEnd) }],
      });
    const versions = [
      ...[attempt(0), attempt(0), attempt(50, undefined, 50)],
      ...[attempt(130, 100, 100), attempt(200, 100, 200)],
    ];
    const replica = startReplica();
    for (const [index, each] of versions.entries())
      replica.usage.pods.noteWrapper(versions[index - 1], each);

    expect(rowsAt(replica, 300)).toMatchObject([
      { waits: { count: 2, seconds: 3630, longest: 3600 } },
    ]);
  });

  it('are not counted again after a restart', () => {
    const wrappers = [running('a')];
    const stored = startReplica({ wrappers }).usage.meter.records(at(10));
    const next = startReplica({ clock: { seconds: 20 }, wrappers, stored });

    expect(rowsAt(next, 30)).toMatchObject([{ waits: { count: 1 } }]);
  });
});

describe('after a time with no controller', () => {
  const [stays, goes] = [podRun('a'), podRun('b', { gpus: 4 })];
  const stored = startReplica({ pods: [stays, goes] }).usage.meter.records(
    at(100),
  );
  const restartAt = (seconds, more) =>
    startReplica({ clock: { seconds }, stored, ...more });

  it.each([
    [130, 130],
    [9000, 100 + 1200],
  ])('of %d s, a pod that has vanished counts for %d s', (seconds, counted) => {
    const replica = restartAt(seconds, { pods: [stays] });

    expect(gpuSeconds(rowsAt(replica, 10_000))).toBe(10_000 + 4 * counted);
  });

  it('a pod whose leaf has changed is not taken to have vanished', () => {
    const replica = restartAt(500, { pods: [stays, goes], forest: forestOf() });

    expect(gpuSeconds(rowsAt(replica, 500))).toBe(5 * 500);
  });

  it('the queue gets the stored days and the present one, from a day on', () => {
    const day = 86_400;
    const first = startReplica({ pods: [stays] }).usage;
    const days = first.meter.records(at(3 * day));
    const { usage } = restartAt(3 * day, { pods: [stays], stored: days });

    expect(gpuSeconds(usage.rows(days, at(3 * day + 60)))).toBe(3 * day + 60);
    expect(usage.rows(days, at(3 * day), at(2 * day))).toMatchObject([
      { day: '2026-03-03', hours: { [GPU]: 24 } },
      { day: '2026-03-04', hours: { [GPU]: 12 }, running: { [GPU]: 1 } },
    ]);
  });
});
