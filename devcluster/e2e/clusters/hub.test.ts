// A hub and two members, on three real control planes. East has the GPUs.
import { EVENTS, JOBS, NATIVE_DAEMON_SETS, VOLUME_CLAIMS } from '@mcad/client';
import {
  APP_WRAPPERS,
  MEMBER_CLUSTERS,
  QUEUE_STATUSES,
  readUsage,
  USAGE_RECORDS,
} from '@mcad/core';
import { MOVE_ANNOTATION, REQUEUE_ANNOTATION } from '@mcad/core/testing';
import { eventually, SIM } from '../../src';
import { unstartedDaemonSet } from '../__fixtures__/daemonSets';
import { fromBackup } from '../__fixtures__/backup';
import { claim } from '../__fixtures__/claims';
import { claimTemplate, fromTemplate } from '../__fixtures__/devices';
import { expectGone } from '../__fixtures__/lifecycle';
import {
  deleteAllSubtrees,
  flatTree,
  GPU,
  jobOf,
  plant,
  subtree,
} from '../__fixtures__/quotas';
import {
  job,
  v1beta2Wrapper,
  wrappedJob,
  wrapper,
} from '../__fixtures__/wrappers';
import {
  accessBy,
  HUB_USER,
  kubeconfigText,
  useHub,
} from './__fixtures__/useHub';

const hub = useHub({
  args: ['--placement=ordered', '--preemption'],
  members: {
    // Nodes of two members may have the same name.
    east: { nodes: [{ name: 'node', cpu: 8, gpus: 4 }], spec: { order: 2 } },
    west: {
      nodes: [{ name: 'node', cpu: 8 }],
      labels: { region: 'west' },
      spec: { order: 1, namespaces: ['default'] },
    },
  },
});
const { east, west } = hub.members;

/** The members on which the Job of this name was created, once for each time. */
async function startsOf(name) {
  const starts = Object.entries(hub.members).map(async ([member, mcad]) =>
    (await mcad.writes())
      .filter(each => each.resource === 'jobs' && each.name === name)
      .filter(({ verb, code }) => verb === 'create' && code === 201)
      .filter(({ uri }) => !uri.includes('dryRun'))
      .map(() => member),
  );
  return (await Promise.all(starts)).flat();
}

/** Waits until these are its members' reasons. */
function waitsOn(key, reasons) {
  const members = Object.entries(reasons).map(([name, reason]) => ({
    name,
    reason,
  }));
  return hub.reaches(key, { mcad: { waiting: { members } } });
}

const only = (member, name, options = {}) =>
  wrapper(name, [job(name, options)], {
    schedulingSpec: { clusterScheduling: { clusters: [{ name: member }] } },
  });

const bothAreReady = () =>
  hub.summaryReaches({ members: [{ state: 'Ready' }, { state: 'Ready' }] });

beforeEach(bothAreReady);

describe('placement', () => {
  it("fits claims to a member's devices", async () => {
    await west.cluster.nodes.add({
      name: 'dra',
      cpu: '1m',
      draGpus: [{ count: 1 }],
    });
    const claiming = name =>
      wrapper(name, [claimTemplate(name), job(name, fromTemplate(name))]);

    await hub.submit(claiming('claims'));
    await hub.runsOn('claims', 'west');
    await hub.submit(claiming('claims-too'));

    await waitsOn('claims-too', {
      east: 'ClaimUnresolved',
      west: 'InsufficientResources',
    });
    await hub.delete('claims-too');
    await west.cluster.nodes.remove('dra');
  });

  it('sends GPU work to the GPUs, and gives what fits nowhere the first capacity that appears', async () => {
    await hub.submit(wrappedJob('train', { gpus: 4, cpu: 6 }));
    await hub.runsOn('train', 'east');
    await hub.submit(wrappedJob('crunch', { cpu: 6 }));
    await hub.runsOn('crunch', 'west');
    await hub.submit(wrappedJob('tune', { gpus: 1 }));
    await hub.submit(wrappedJob('late', { cpu: 4, seconds: 0 }));

    await waitsOn('tune', { east: 'InsufficientResources', west: 'NeverFits' });
    const short = 'InsufficientResources';
    await waitsOn('late', { east: short, west: short });
    expect(await east.wrapperNames()).toEqual(['train']);
    expect(await west.wrapperNames()).toEqual(['crunch']);
    await hub.memberReaches('east', {
      wrappers: 1,
      capacity: { 'nvidia.com/gpu': '4' },
      used: { 'nvidia.com/gpu': '4' },
    });

    await hub.delete('train');
    await hub.runsOn('tune', 'east');
    await hub.reaches('late', {
      state: 'Completed',
      Succeeded: 1,
      mcad: { placement: { member: 'east' } },
    });
    expect((await hub.client.list(JOBS)).items).toEqual([]);
  });

  it("holds a copy to the flavor that its quota allows, though the member does not know the hub's flavors", async () => {
    const pool = { pool: 'spot' };
    const flavor = {
      apiVersion: 'mcad.dev/v1alpha1',
      kind: 'Flavor',
      metadata: { name: 'spot' },
      spec: { nodeLabels: pool },
    };
    const tree = subtree('root', undefined, { default: 8 });
    tree.spec.children[0].quotas.flavors = { spot: { 'nvidia.com/gpu': 1 } };
    await hub.cluster.apply(flavor);
    // The member itself would fill this one first.
    await east.cluster.nodes.add({ name: 'spot', gpus: 2, labels: pool });
    await plant(hub, [tree]);
    try {
      await hub.summaryReaches({ flavors: [{ name: 'spot', nodes: 1 }] });
      await hub.submit(wrappedJob('wide', { gpus: 2 }));
      await hub.runsOn('wide', 'east');
      await hub.submit(
        wrappedJob('thrifty', {
          gpus: 1,
          annotations: { 'mcad.dev/flavors': 'spot' },
        }),
      );
      await hub.runsOn('thrifty', 'east');
      await hub.submit(wrappedJob('more', { gpus: 1, nodeSelector: pool }));
      await hub.waits('more', 'QuotaExceeded');

      const nodeOf = async name =>
        (await east.podsOf(await east.get(name)))[0].spec.nodeName;
      expect([await nodeOf('wide'), await nodeOf('thrifty')]).toEqual([
        'node',
        'spot',
      ]);
    } finally {
      await hub.deleteAllWrappers();
      await deleteAllSubtrees(hub);
      await hub.cluster.kubectl(['delete', 'flavor', 'spot']);
      await east.cluster.kubectl(['delete', 'node', 'spot']);
    }
  });

  it('holds a quota across members, and preempts across them', async () => {
    const tree = subtree('root', undefined, { root: 0 });
    tree.spec.children[0].quotas.requests = { cpu: 10 };
    const withQuota = (name, options) => {
      const each = wrappedJob(name, { cpu: 5, ...options });
      return {
        ...each,
        metadata: { ...each.metadata, labels: { teams: 'root' } },
      };
    };
    await plant(hub, [tree]);
    try {
      await hub.submit(withQuota('first', { priority: 1 }));
      await hub.runsOn('first', 'west');
      await hub.submit(withQuota('second', { priority: 2 }));
      await hub.runsOn('second', 'east');
      await hub.submit(withQuota('third', { cpu: 1 }));
      await hub.waits('third', 'QuotaExceeded');

      const volumes = [{ name: 'key', secret: { secretName: 'key' } }];
      await hub.submit(
        withQuota('urgent', { priority: 9, gpus: 1, cpu: 2, volumes }),
      );
      expect((await hub.waits('urgent', 'WouldNotStart')).message).toContain(
        'On the member "east", the Secret "key", which its pods need, does not exist.',
      );
      await east.cluster.apply({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'key', namespace: 'default' },
      });
      await hub.runsOn('urgent', 'east');
      await hub.reaches('first', {
        mcad: { phase: 'Queued', preemptionCount: 1 },
      });
      const { spec, metadata } = await east.get('urgent');
      expect([spec.priority, metadata.labels.teams]).toEqual([
        undefined,
        undefined,
      ]);
    } finally {
      await deleteAllSubtrees(hub);
    }
    await eventually(async () => {
      const { status } = await hub.client.get(QUEUE_STATUSES, {
        name: 'default',
      });
      expect(status.quotas ?? []).toEqual([]);
    });
  });

  it('passes over a member that lacks the namespace or a kind, or is not selected', async () => {
    await hub.cluster.createNamespace('team');
    await hub.submit(wrappedJob('homeless', { namespace: 'team' }));
    const route = {
      apiVersion: 'route.openshift.io/v1',
      kind: 'Route',
      metadata: { name: 'web' },
    };
    const clusterSelector = { matchLabels: { region: 'west' } };
    const schedulingSpec = { clusterScheduling: { clusterSelector } };
    await hub.submit(wrapper('exotic', [route], { schedulingSpec }));

    await waitsOn('exotic', { east: 'NotSelected', west: 'KindMissing' });
    await waitsOn('team/homeless', {
      east: 'NamespaceMissing',
      west: 'NamespaceNotAllowed',
    });
    await east.cluster.createNamespace('team');
    await hub.runsOn('team/homeless', 'east');
  });

  it('withdraws a copy that a member cannot start, before it tries another', async () => {
    // Only the member's own controller knows that the Job's name is taken.
    await west.client.create(
      JOBS,
      'default',
      job('clash', { jobSpec: { suspend: true } }),
    );
    await hub.submit(wrappedJob('clash'));

    const { mcad } = await hub.runsOn('clash', 'east');
    expect(mcad.earlierAttempts).toMatchObject([{ reason: 'TurnedDown' }]);
    const timeOf = async (member, verb) =>
      (await member.cluster.audit({ user: HUB_USER })).find(
        each => each.verb === verb && each.name === 'clash',
      ).time;
    expect(await timeOf(west, 'delete')).toBeLessThan(
      await timeOf(east, 'create'),
    );
    expect(await west.wrapperNames()).toEqual([]);
    await west.client.delete(JOBS, { namespace: 'default', name: 'clash' });
  });

  it('sends a hold and a requeue out, and counts retries across copies', async () => {
    const requeuing = { maxNumRequeuings: 1, pauseTimeInSeconds: 1 };
    const failing = job('flaky', { annotations: { [SIM.fail]: '1' } });
    await hub.submit(
      wrapper('flaky', [failing], {
        schedulingSpec: { minAvailable: 1, requeuing },
      }),
    );
    await hub.submit(v1beta2Wrapper('held', [job('held')]));
    await hub.reaches('held', { phase: 'Running', running: 1 });

    await hub.patch('held', { spec: { suspend: true } });
    await hub.reaches('held', { mcad: { waiting: { reason: 'Suspended' } } });
    // It stays for its logs.
    await west.reaches('held', { mcad: { waiting: { reason: 'Suspended' } } });
    await hub.patch('held', { spec: { suspend: false } });
    await hub.runsOn('held', 'west');
    await hub.patch('held', {
      metadata: { annotations: { [REQUEUE_ANNOTATION]: '1' } },
    });
    await hub.reaches('held', { running: 1, mcad: { attempts: 3 } });

    await hub.reaches('flaky', { state: 'Failed', mcad: { retries: 1 } });
    expect(await startsOf('flaky')).toHaveLength(2);
    expect(await startsOf('held')).toHaveLength(3);

    const { uid: copyUid } = (await west.get('flaky')).metadata;
    expect((await hub.get('flaky')).status.mcad).toMatchObject({
      earlierAttempts: [
        { member: 'west', copyUid, failures: [{ exitCode: 1 }] },
      ],
      failures: [{ exitCode: 1 }],
    });
    await hub.patch('held', { spec: { suspend: true } });
    await hub.reaches('held', { mcad: { waiting: { reason: 'Suspended' } } });
    await hub.delete('held');
    await west.isGone('held');
  });
});

it('records the GPU-hours of the jobs that it sent to members, and holds them to a budget', async () => {
  const budget = { hours: { [GPU]: 0.001 }, per: 'Month' };
  await plant(hub, flatTree(8, { metered: { gpus: 8, budget } }));
  try {
    await hub.submit(jobOf('metered', 'metered', { gpus: 4 }));
    await hub.runsOn('metered', 'east');
    await hub.submit(jobOf('metered', 'unfunded', { gpus: 1 }));

    await hub.waits('unfunded', 'BudgetSpent');
    await eventually(async () => {
      const { items } = await hub.client.list(USAGE_RECORDS);
      const hours = readUsage(items, Date.now())
        .filter(({ quota }) => quota.teams === 'metered')
        .map(row => row.hours[GPU] ?? 0);
      expect(Math.max(...hours)).toBeGreaterThan(0);
    });
  } finally {
    await hub.deleteAllWrappers();
    await deleteAllSubtrees(hub);
  }
});

it('reserves on one member, keeps long work off those nodes, and says when the job starts', async () => {
  const limited = (name, limit, options) =>
    wrapper(name, [job(name, options)], {
      schedulingSpec: { dispatchDuration: { limit } },
    });
  const restart = async args => {
    await hub.stopController();
    await hub.startController({ args });
  };
  await restart(['--reserve-after=0s']);
  await east.cluster.nodes.add({ name: 'small', gpus: 1 });
  try {
    await hub.memberReaches('east', { capacity: { 'nvidia.com/gpu': '5' } });
    await hub.submit(limited('first', 3600, { gpus: 2 }));
    const { mcad: first } = await hub.runsOn('first', 'east');
    await hub.submit(wrappedJob('whole', { gpus: 4 }));
    const { reservation } = await hub.waits('whole', 'Reserved');
    expect(reservation).toMatchObject({ cluster: 'east', nodes: ['node'] });

    await hub.submit(wrappedJob('long', { gpus: 1 }));
    const { mcad: long } = await hub.runsOn('long', 'east');
    const [{ spec }] = await east.podsOf(await east.get('long'));
    expect(long.assignment).toEqual({
      cluster: 'east',
      podSets: [{ nodes: [{ name: 'small', pods: 1 }] }],
    });
    expect(spec.nodeName).toBe('small');
    expect(JSON.stringify(spec.affinity)).toContain(
      '{"key":"metadata.name","operator":"NotIn","values":["node"]}',
    );
    await hub.submit(wrappedJob('longer', { gpus: 1 }));
    await hub.waits('longer', 'BehindReservation');
    await hub.submit(limited('short', 60, { gpus: 1 }));
    const { mcad: short } = await hub.runsOn('short', 'east');
    expect(short.backfill).toEqual({ goneBy: expect.any(String) });

    const endOfFirst = Date.parse(first.startedAt) + 3_600_000;
    const startsAt = new Date(Math.ceil(endOfFirst / 1000) * 1000);
    const estimate = { startsAt: startsAt.toISOString().replace('.000', '') };
    await hub.summaryReaches({ queue: [{ reason: 'Reserved', estimate }, {}] });
    const explained = await hub.cluster.kubectl(['mcad', 'explain', 'longer']);
    expect(explained.stdout.replace(/\s+/g, ' ')).toMatch(
      /4 GPU on 1 node of east, for default\/whole\..* A time limit of 5\dm or less/,
    );
    const metrics = await (await fetch(hub.controller.metricsUrl)).text();
    expect(metrics.split('\n')).toEqual(
      expect.arrayContaining([
        'mcad_reservations_total{outcome="Made"} 1',
        'mcad_backfills_total{by="OtherNodes"} 1',
        'mcad_backfills_total{by="TimeLimit"} 1',
      ]),
    );
  } finally {
    await hub.deleteAllWrappers();
    await east.cluster.nodes.remove('small');
    await restart([]);
  }
});

describe('a wrapped claim', () => {
  const runs = (name, attempts, member) =>
    hub.reaches(name, {
      running: 1,
      mcad: { phase: 'Running', attempts, placement: { member } },
    });
  const annotate = (name, annotations) =>
    hub.patch(name, { metadata: { annotations } });

  it('stays on its member, which alone gets the job back, and goes with the wrapper', async () => {
    const items = (name, options = {}) => [claim(name), job(name, options)];
    const names = ['one', 'two'];
    const forAll = act => Promise.all(names.map(name => act(name)));
    const uidOf = async name =>
      (await west.find(VOLUME_CLAIMS, name)).metadata.uid;
    await hub.submit(wrapper('one', items('one')));
    await hub.submit(v1beta2Wrapper('two', items('two')));
    await forAll(name => runs(name, 1, 'west'));
    const uids = await forAll(uidOf);

    await hub.patchMember('west', { spec: { cordoned: true } });
    await hub.summaryReaches({ members: [{ cordoned: true }, {}] });
    await forAll(name => annotate(name, { [REQUEUE_ANNOTATION]: '1' }));
    await forAll(name =>
      waitsOn(name, { east: 'DataElsewhere', west: 'Cordoned' }),
    );
    await hub.stopController('SIGKILL');
    await hub.patch('one', {
      spec: wrapper('one', items('one', { seconds: 0 })).spec,
    });
    await hub.startController();
    await hub.patchMember('west', { spec: { cordoned: false } });
    await hub.reaches('one', { state: 'Completed', mcad: { attempts: 2 } });
    expect((await runs('two', 2, 'west')).mcad).toMatchObject({
      claims: [{ name: 'two' }],
      earlierAttempts: [{ reason: 'Requested' }],
    });

    await annotate('one', { [REQUEUE_ANNOTATION]: '2' });
    await hub.reaches('one', { state: 'Completed', mcad: { attempts: 3 } });
    await annotate('two', {
      [REQUEUE_ANNOTATION]: '2',
      'mcad.dev/clusters': 'east',
      'mcad.dev/leave-data': 'west',
    });
    await runs('two', 3, 'east');
    expect(await forAll(uidOf)).toEqual(uids);

    await forAll(hub.delete);
    await forAll(name => expectGone(west, VOLUME_CLAIMS, name));
    await expectGone(east, VOLUME_CLAIMS, 'two');
  });
});

it('fails a wrapper in which a member finds an unknown field', async () => {
  await hub.submit(wrappedJob('typo', { jobSpec: { paralelism: 2 } }));

  await hub.reaches('typo', {
    state: 'Failed',
    message: expect.stringContaining('unknown field "spec.paralelism"'),
  });
  await hub.patch('typo', { spec: wrappedJob('typo').spec });
  await hub.runsOn('typo', 'west');
});

describe('exactly once', () => {
  const onHub = (name, part) =>
    new RegExp(`^PATCH .*/appwrappers/${name}${part}(\\?|$)`);
  const statusWrite = nth => (name, upset) => {
    hub.proxy.intercept(onHub(name, '/status'), { times: nth - 1 });
    return hub.proxy.intercept(onHub(name, '/status'), upset);
  };
  /** Each upsets one write of a placement. */
  const STEPS = {
    placement: statusWrite(1),
    finalizer: (name, upset) => hub.proxy.intercept(onHub(name, ''), upset),
    create: (_, upset) => west.proxy.intercept(/^POST .*appwrappers/, upset),
    record: statusWrite(2),
    release: (name, upset) => west.proxy.intercept(onHub(name, ''), upset),
    report: statusWrite(3),
  };
  const ranOnce = async name => {
    await hub.reaches(name, { state: 'Completed' });
    expect(await startsOf(name)).toHaveLength(1);
  };

  it('with an answer lost, or a write applied late, at each step', async () => {
    const cases = ['lostAnswer', 'appliedLate'].flatMap(fault =>
      Object.entries(STEPS).map(([step, upset]) => {
        const name = `${step}-${fault.toLowerCase()}`;
        return { name, rule: upset(name, { fault }) };
      }),
    );
    for (const { name } of cases)
      await hub.submit(only('west', name, { seconds: 0 }));

    for (const { name } of cases) await ranOnce(name);
    expect(cases.map(({ rule }) => rule.hits)).toEqual(cases.map(() => 1));
  });

  it('with kill -9 at each step, whose write arrives after the hub has died', async () => {
    for (const [step, upset] of Object.entries(STEPS)) {
      const killed = Promise.withResolvers();
      const before = () => hub.stopController('SIGKILL').then(killed.resolve);
      upset(`${step}-killed`, { before });
      await hub.submit(only('west', `${step}-killed`, { seconds: 0 }));
      await killed.promise;
      await hub.startController();
      await hub.reaches(`${step}-killed`, { mcad: { placed: true } });
    }
    for (const step of Object.keys(STEPS)) await ranOnce(`${step}-killed`);
  });

  it('for each requeue, with an answer lost, or kill -9 and a late write, at each step of the withdrawal', async () => {
    const copyWrite = nth => (name, upset) => {
      const pattern = new RegExp(
        `^(PATCH|DELETE) .*/appwrappers/${name}(\\?|$)`,
      );
      west.proxy.intercept(pattern, { times: nth - 1 });
      return west.proxy.intercept(pattern, upset);
    };
    const steps = [...[1, 2, 3].map(statusWrite), ...[1, 2].map(copyWrite)];
    const killed = Promise.withResolvers();
    const cases = Object.entries({
      lost: { fault: 'lostAnswer' },
      killed: { before: () => killed.promise },
    }).flatMap(([how, upset]) =>
      steps.map((step, i) => ({ name: `${how}-${i}`, step, upset })),
    );
    for (const { name } of cases) await hub.submit(only('west', name));
    for (const { name } of cases) await hub.runsOn(name, 'west');

    const rules = cases.map(({ name, step, upset }) => step(name, upset));
    const annotations = { [REQUEUE_ANNOTATION]: '1' };
    for (const { name } of cases)
      await hub.patch(name, { metadata: { annotations } });
    await eventually(() =>
      expect(rules.map(({ hits }) => hits)).toEqual(cases.map(() => 1)),
    );
    await hub.stopController('SIGKILL');
    killed.resolve();
    await hub.startController();

    for (const { name } of cases) {
      await hub.reaches(name, { running: 1, mcad: { attempts: 2 } });
      expect(await startsOf(name)).toEqual(['west', 'west']);
    }
  });

  it('though the copy finishes and is deleted before the hub has seen it start', async () => {
    const killed = Promise.withResolvers();
    const before = () => hub.stopController('SIGKILL').then(killed.resolve);
    STEPS.release('unseen', { before });
    await hub.submit(only('west', 'unseen', { seconds: 0 }));
    await killed.promise;
    // The release is for one version, which the member may have replaced by now.
    await west.patch('unseen', { spec: { suspend: false } });
    await west.reaches('unseen', { state: 'Completed' });
    await west.delete('unseen');
    await west.isGone('unseen');
    await hub.startController();

    await hub.reaches('unseen', {
      state: 'Failed',
      mcad: { ending: { reason: 'CopyDeleted' } },
    });
    expect(await startsOf('unseen')).toEqual(['west']);
  });
});

describe('a member that hangs', () => {
  const isUnknown = name =>
    hub.reaches(name, {
      message: expect.stringContaining('its state is unknown'),
      mcad: { placement: { member: 'west', unknownSince: expect.any(String) } },
    });

  it('holds up no other and keeps its work, and the hub catches up when it returns', async () => {
    // More than a member has workers, so that all of them hang.
    const doomed = Array.from({ length: 20 }, (_, i) => `doomed-${i}`);
    for (const name of ['stays', 'ends', ...doomed])
      await hub.submit(wrappedJob(name));
    for (const name of ['stays', 'ends', ...doomed])
      await hub.runsOn(name, 'west');

    const resume = west.hang();
    for (const name of doomed) await hub.delete(name);
    await hub.submit(only('east', 'meanwhile', { seconds: 0 }));
    await hub.reaches('meanwhile', { state: 'Completed' });
    await west.client.delete(JOBS, { namespace: 'default', name: 'ends' });
    await hub.memberReaches('west', { state: 'Unreachable' });
    await isUnknown('stays');
    await hub.submit(wrappedJob('newcomer'));
    await hub.runsOn('newcomer', 'east');
    expect((await fetch(`${hub.controller.healthUrl}/readyz`)).status).toBe(
      200,
    );
    const metrics = await (await fetch(hub.controller.metricsUrl)).text();
    expect(metrics).toContain('mcad_member_ready{member="west"} 0');
    expect(await hub.find(APP_WRAPPERS, 'doomed-0')).toBeDefined();

    resume();
    for (const name of doomed) await hub.isGone(name);
    await hub.reaches('ends', { mcad: { ending: { reason: 'ItemDeleted' } } });
    await eventually(async () => {
      const { mcad } = await hub.runsOn('stays', 'west');
      expect(mcad.placement.unknownSince).toBeUndefined();
    });
    expect(await west.wrapperNames()).toEqual(['ends', 'stays']);
    expect(await startsOf('stays')).toEqual(['west']);
  });

  it("gives its work up at an operator's word, and when it returns loses the copies that have no data", async () => {
    await hub.submit(wrappedJob('moves'));
    await hub.submit(wrapper('rooted', [claim('rooted'), job('rooted')]));
    await hub.runsOn('moves', 'west');
    await hub.runsOn('rooted', 'west');
    const { uid } = (await west.find(VOLUME_CLAIMS, 'rooted')).metadata;
    const outage = west.proxy.intercept(/./, {
      times: Infinity,
      failWith: 503,
    });
    west.proxy.upsetWatches(/./, 'cut');
    await isUnknown('moves');

    await hub.patchMember('west', {
      metadata: { annotations: { [MOVE_ANNOTATION]: 'now' } },
    });
    await hub.runsOn('moves', 'east');
    await waitsOn('rooted', { east: 'DataElsewhere', west: 'NotReady' });
    outage.times = 0;
    await west.isGone('moves');
    await hub.reaches('rooted', { mcad: { phase: 'Running', attempts: 2 } });
    expect((await west.find(VOLUME_CLAIMS, 'rooted')).metadata.uid).toBe(uid);
    await eventually(async () => {
      const { metadata } = await hub.client.get(MEMBER_CLUSTERS, {
        name: 'west',
      });
      expect(metadata.annotations?.[MOVE_ANNOTATION]).toBeUndefined();
    });
  });
});

it("gives no work to a member whose controller is not running, and takes its work at an operator's word", async () => {
  await hub.submit(wrappedJob('stranded'));
  await hub.runsOn('stranded', 'west');
  await west.stopController();
  await hub.memberReaches('west', { state: 'NoController' });
  await hub.submit(only('west', 'patient'));
  await waitsOn('patient', { east: 'NotSelected', west: 'NotReady' });

  await hub.cluster.kubectl(['mcad', 'clusters', 'evacuate', 'west']);
  await hub.runsOn('stranded', 'east');
  expect(await west.wrapperNames()).toEqual([]);
  expect(await west.find(JOBS, 'stranded')).toBeUndefined();

  await west.startController();
  await hub.runsOn('patient', 'west');
});

it('takes over the copy of a wrapper that is restored on a new hub', async () => {
  const labels = { 'mcad.dev/hub': 'former', 'mcad.dev/hub-wrapper-uid': 'x' };
  const annotations = { 'mcad.dev/copy-of': 'default/back' };
  const original = wrappedJob('back');
  await hub.patchMember('east', {
    metadata: { annotations: { 'mcad.dev/hubs': 'former' } },
  });
  await east.submit({
    ...original,
    metadata: { ...original.metadata, labels, annotations },
  });
  await east.runs('back');

  const { metadata } = await hub.submit(fromBackup(original, 'r', 'default'));

  await hub.runsOn('back', 'east');
  await eventually(async () =>
    expect((await east.get('back')).metadata.labels).toMatchObject({
      'mcad.dev/hub-wrapper-uid': metadata.uid,
    }),
  );
  expect(await startsOf('back')).toEqual(['east']);
  await hub.delete('back');
  await east.isGone('back');
});

it('counts work that was submitted straight to a member, and never touches it', async () => {
  const since = Date.now();
  await east.submit(wrappedJob('own', { gpus: 2 }));
  // Its pod never gets a node, so only its wrapper shows the capacity that it holds.
  const schedulingGates = [{ name: 'example.test/later' }];
  await east.submit(wrappedJob('gated', { gpus: 1, schedulingGates }));
  await east.reaches('gated', { pending: 1 });
  await hub.memberReaches('east', { used: { 'nvidia.com/gpu': '3' } });

  await hub.submit(wrappedJob('big', { gpus: 2, priority: 100 }));
  await hub.submit(wrappedJob('own', { gpus: 1 }));
  await waitsOn('big', { east: 'InsufficientResources', west: 'NeverFits' });
  await waitsOn('own', { east: 'NameTaken', west: 'NeverFits' });
  await hub.delete('own');
  await hub.isGone('own');
  await east.delete('gated');
  await hub.runsOn('big', 'east');

  await east.runs('own');
  const requests = await east.cluster.audit({ user: HUB_USER, since });
  expect(
    requests.filter(({ name }) => ['own', 'gated'].includes(name)),
  ).toEqual([]);
});

it("leaves a member's agents their capacity", async () => {
  await west.cluster.apply([unstartedDaemonSet('logs', 2)]);
  // The rest is its controller's.
  await hub.memberReaches('west', { used: { cpu: '2200m' } });
  await hub.submit(wrappedJob('seven', { cpu: 7 }));
  await hub.runsOn('seven', 'east');
  expect(await startsOf('seven')).toEqual(['east']);
  await west.client.delete(NATIVE_DAEMON_SETS, {
    namespace: 'default',
    name: 'logs',
  });
});

it('takes new credentials, refuses bad ones, lets a member go, and shows no credential', async () => {
  await hub.submit(only('west', 'steady'));
  await hub.submit(wrapper('settled', [claim('settled'), job('settled')]));
  await hub.runsOn('steady', 'west');
  await hub.runsOn('settled', 'west');
  await hub.patch('settled', { spec: { suspend: true } });
  await hub.waits('settled', 'Suspended');
  const renewed = await accessBy(await west.newKubeconfig());
  const own = await accessBy(await hub.makeAccount());
  const { cluster, user } = west.access;
  const secret = 'hunter2-hunter2';
  const withUserInfo = cluster.server.replace('//', `//hub:${secret}@`);
  const bad = {
    broken: [`users: [{ user: { token: *${secret} } }]`, /is refused/],
    program: [
      kubeconfigText(cluster, { exec: { command: secret } }),
      /run a program/,
    ],
    file: [kubeconfigText(cluster, { tokenFile: secret }), /read a file/],
    url: [
      kubeconfigText({ ...cluster, server: withUserInfo }, user),
      /holds a user/,
    ],
    wrong: [
      kubeconfigText(cluster, { token: secret }),
      /not accept the credentials/,
    ],
    twin: [kubeconfigText(cluster, user), /same cluster as the member "west"/],
    itself: [kubeconfigText(own.cluster, own.user), /is the hub itself/],
  };
  await hub.setKubeconfig(
    'west',
    kubeconfigText(renewed.cluster, renewed.user),
  );
  for (const [name, [text]] of Object.entries(bad)) {
    await hub.setKubeconfig(name, text);
    await hub.addMember(name);
  }
  for (const [name, [, words]] of Object.entries(bad)) {
    await hub.memberReaches(name, {
      state: 'Invalid',
      message: expect.stringMatching(words),
    });
  }

  await eventually(async () => {
    const fieldSelector = 'involvedObject.name=wrong,reason=Invalid';
    const { items } = await hub.client.list(EVENTS, { fieldSelector });
    expect(items).toMatchObject([{ metadata: { namespace: 'default' } }]);
  });

  const types = [MEMBER_CLUSTERS, QUEUE_STATUSES, APP_WRAPPERS, EVENTS];
  const shown = [
    JSON.stringify(await Promise.all(types.map(type => hub.client.list(type)))),
    await (await fetch(hub.controller.metricsUrl)).text(),
    ...hub.controllers.map(({ process }) => process.output()),
  ].join();
  const tokens = [east.access, west.access, renewed, own].map(
    each => each.user.token,
  );
  expect(shown).toContain('a member changed state');
  expect([secret, ...tokens].filter(each => shown.includes(each))).toEqual([]);

  // The old credentials led through the proxy.
  west.proxy.stop();
  for (const name of [...Object.keys(bad), 'west']) {
    await hub.client.delete(MEMBER_CLUSTERS, { name });
  }
  // The hub may hear of a wrapper before it hears of an earlier deletion.
  await hub.summaryReaches({
    members: [{ name: 'west', cordoned: true }, { name: 'east' }],
  });
  await hub.submit(only('west', 'barred'));
  await waitsOn('barred', { east: 'NotSelected', west: 'Cordoned' });
  await hub.delete('steady');
  await waitsOn('barred', { east: 'NotSelected' });
  await hub.patch('settled', { spec: { suspend: false } });
  await waitsOn('settled', { east: 'DataElsewhere', west: 'RemovedWithData' });
  expect(await west.wrapperNames()).toEqual(['settled']);
  expect(await startsOf('steady')).toEqual(['west']);
});
