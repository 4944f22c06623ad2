// Drives a released controller into every state that it stores. scripts/record-release runs this.
import { setTimeout as sleep } from 'node:timers/promises';
import { MEMBER_CLUSTERS } from '@mcad/core';
import { eventually, policyIsInForce, SIM } from '../../../src';
import { HANGS, withSettings } from '../../__fixtures__/lifecycle';
import { flatTree, jobOf, plant } from '../../__fixtures__/quotas';
import { Agent, holding, setting } from '../../__fixtures__/rollouts';
import { startWebhook } from '../../__fixtures__/webhook';
import {
  configMap,
  job,
  v1beta2Wrapper,
  wrappedJob,
  wrapper,
} from '../../__fixtures__/wrappers';
import { writeRecording } from './recording';
import { Installation } from './scene';

const { RELEASE_COMMIT, RELEASE_CHECKOUT } = process.env;
process.env.PATH = `${RELEASE_CHECKOUT}/bin:${process.env.PATH}`;

// The chart's own pods would be work that the queue does not manage.
const VALUES = {
  member: {
    replicas: 0,
    queue: { legacyGroup: true, preemption: true, reserveAfter: '1s' },
  },
  hub: {
    replicas: 0,
    queue: { legacyGroup: true, dispatcher: { enabled: true } },
  },
};
const node = (name, pool, gpus = 0) => ({ name, labels: { pool }, gpus });
const NODES = [
  node('general', 'general', 8),
  node('ordered', 'ordered', 3),
  node('contested', 'contested', 2),
  node('reserved', 'reserved', 4),
  ...[1, 2, 3].map(number => node(`agent-${number}`, 'agents')),
];
const on = (pool, gpus, more = {}) => ({
  nodeSelector: { pool },
  gpus,
  ...more,
});

const DIALECTS = {
  v1beta1: wrapper,
  v1beta2: v1beta2Wrapper,
  legacy: (name, items) => ({
    ...wrapper(name, items),
    apiVersion: 'mcad.ibm.com/v1beta1',
  }),
};

const NO_RETRY = { retryLimit: 0, failureGracePeriodDuration: '0s' };

const [mcad, hub] = [new Installation(), new Installation()];
afterAll(() => Promise.all([mcad, hub].map(each => each.cluster?.stop())));

const inPhase = (name, phase, more = {}) =>
  mcad.reaches(name, { mcad: { phase, ...more } });

const waits = (name, reason) =>
  inPhase(name, 'Queued', { waiting: { reason } });

async function start(object) {
  const stored = await mcad.submit(object);
  await mcad.reaches(object.metadata.name, { running: 1 });
  return (await mcad.podsOf(stored))[0];
}

/** Only this attempt fails, since the template stays as it is. */
const fail = async object =>
  mcad.annotatePod(await start(object), { [SIM.fail]: '3' });

const withSpec = (object, spec) => ({
  ...object,
  spec: { ...object.spec, ...spec },
});

async function lifecycles(dialect) {
  const make = (state, pod = {}, items = []) => {
    const name = `${state}-${dialect}`;
    const its = job(name, on('general', 0, pod));
    return DIALECTS[dialect](name, [...items, its]);
  };
  await mcad.submit(make('completed', { seconds: 0 }));
  await mcad.submit(withSpec(make('held'), { suspend: true }));
  await mcad.submit(make('creating', {}, [configMap(`creating-${dialect}`)]));
  await fail(withSettings(make('failed'), NO_RETRY));
  await fail(
    withSettings(make('kept', { gpus: 1 }), {
      ...NO_RETRY,
      deletionOnFailureGracePeriodDuration: '1h',
    }),
  );
  await fail(
    dialect === 'v1beta2'
      ? withSettings(make('retrying', { gpus: 1 }), {
          failureGracePeriodDuration: '0s',
          retryPausePeriodDuration: '1h',
        })
      : withSpec(make('retrying'), {
          schedulingSpec: {
            minAvailable: 1,
            requeuing: { pauseTimeInSeconds: 3600 },
          },
        }),
  );
  await start(make('removing', HANGS));
  await mcad.patch(`removing-${dialect}`, { spec: { suspend: true } });

  await inPhase(`completed-${dialect}`, 'Finished');
  await waits(`held-${dialect}`, 'Suspended');
  await inPhase(`creating-${dialect}`, 'Creating');
  await inPhase(`failed-${dialect}`, 'Finished');
  await inPhase(`kept-${dialect}`, 'Kept');
  await (dialect === 'v1beta2'
    ? inPhase(`retrying-${dialect}`, 'Resetting')
    : waits(`retrying-${dialect}`, 'RetryPause'));
  await inPhase(`removing-${dialect}`, 'Removing');
}

/** The Jobs of `creating-…` meet an error that may pass, for as long as the recording takes. */
async function failCreates() {
  const rule = {
    apiGroups: ['batch'],
    apiVersions: ['v1'],
    resources: ['jobs'],
  };
  let isInForce = false;
  await startWebhook(mcad.client, { name: 'outage', rule }, ({ name }) => {
    isInForce = true;
    const status = { code: 500, message: 'out of order' };
    return name.startsWith('creating-') ? { allowed: false, status } : {};
  });
  await eventually(async () => {
    await mcad.cluster.kubectl(['create', '--dry-run=server', '-f', '-'], {
      input: JSON.stringify(job('probe')),
    });
    expect(isInForce).toBe(true);
  });
}

/** First in the queue, so the one reservation is its own. */
async function reservation() {
  const limited = (name, gpus, limit, priority) =>
    wrapper(name, [job(name, on('reserved', gpus))], {
      priority,
      schedulingSpec: { dispatchDuration: { limit } },
    });
  await start(limited('in-the-way', 2, 7200, 50));
  await mcad.submit(limited('reserving', 4, 3600, 50));
  await waits('reserving', 'Reserved');
  await start(limited('backfilled', 1, 3600, 0));
  await mcad.submit(limited('behind', 1, 86_400, 0));
  await waits('behind', 'BehindReservation');
}

/** Each needs the whole node, and their order is not that of their names. */
async function queue() {
  for (const [dialect, make] of Object.entries(DIALECTS)) {
    const name = `running-${dialect}`;
    await start(make(name, [job(name, on('ordered', 1))]));
  }
  for (const dialect of ['v1beta2', 'legacy', 'v1beta1']) {
    const name = `waiting-${dialect}`;
    await mcad.submit(DIALECTS[dialect](name, [job(name, on('ordered', 3))]));
    await waits(name, 'InsufficientResources');
    // Creation times are in whole seconds.
    await sleep(1000);
  }
  await mcad.submit(wrappedJob('never-fits', on('general', 9)));
  await waits('never-fits', 'NeverFits');
  await start(jobOf('small', 'in-quota', on('general', 1)));
  await mcad.submit(jobOf('small', 'over-quota', on('general', 1)));
  await waits('over-quota', 'QuotaExceeded');
}

async function preemption() {
  await start(wrappedJob('victim', on('contested', 2, HANGS)));
  await mcad.submit(wrappedJob('winner', on('contested', 2, { priority: 10 })));
  await waits('winner', 'Preempting');
  await inPhase('victim', 'Removing');
}

async function rollouts() {
  const spec = { nodeSelector: { pool: 'agents' } };
  const canary = {
    replicas: 1,
    duration: '1h',
    autoPause: { maxRestarts: 1 },
    autoFail: { maxRestarts: 3 },
  };
  const crashes = times => ({
    [SIM.crashLoop]: String(times),
    [SIM.restartPeriod]: '50ms',
  });
  const update = async (name, options, annotations, status) => {
    const agent = new Agent(mcad, name);
    await agent.install('v1', { spec, ...options });
    await agent.apply('v2', { spec, ...options, annotations });
    await agent.expectStatus(status);
  };
  const hostname = { 'kubernetes.io/hostname': 'agent-1' };
  await mcad.cluster.apply(setting('larger', 'steady', hostname, '200m'));
  await Promise.all([
    update('steady', {}, undefined, holding('Ready')),
    update('canary', { canary }, undefined, {
      canary: { healthySince: expect.any(String) },
    }),
    update('paused', { canary }, crashes(2), {
      state: 'Canary Paused',
      ready: 3,
    }),
    update('failed', { canary }, crashes(true), {
      state: 'Canary Failed',
      ready: 3,
    }),
    update(
      'rolling',
      {},
      { [SIM.neverReady]: 'true' },
      { state: 'Running', upToDate: 1, ready: 2 },
    ),
  ]);
}

async function placements() {
  await hub.reach(mcad);
  await hub.client.create(MEMBER_CLUSTERS, undefined, {
    metadata: { name: 'member' },
    spec: { kubeconfigSecret: 'member' },
  });
  await hub.submit(wrappedJob('placed', on('general', 1)));
  await hub.runs('placed');
  await hub.submit(wrappedJob('unplaced', on('general', 8)));
  await hub.reaches('unplaced', {
    mcad: { waiting: { members: [{ name: 'member' }] } },
  });
}

async function install(installation, values, nodes) {
  await installation.start(values, {
    chart: `${RELEASE_CHECKOUT}/controller/chart`,
    storage: { history: true },
    nodes,
  });
  await policyIsInForce(installation.cluster);
  await installation.startController();
}

/** Until the counts and the summary have caught up. Only the refused creates go on. */
const settled = installation =>
  eventually(async () => {
    const since = Date.now();
    await installation.leaseIsRenewed(2);
    const writes = await installation.writes(since);
    expect(writes.filter(({ code }) => code < 300)).toEqual([]);
  });

it('records a release', async () => {
  expect(RELEASE_COMMIT).toMatch(/^[0-9a-f]+$/);
  await install(mcad, VALUES.member, NODES);
  await install(hub, VALUES.hub, []);
  await plant(
    mcad,
    flatTree(64, {
      default: 32,
      small: { gpus: 1, hard: true },
    }),
  );
  await failCreates();
  await reservation();
  await Promise.all([
    lifecycles('v1beta1'),
    lifecycles('v1beta2'),
    queue(),
    rollouts(),
    placements(),
  ]);
  await preemption();
  await Promise.all([mcad, hub].map(settled));
  await Promise.all([mcad, hub].map(each => each.stopController()));

  const clusters = { member: mcad.cluster, hub: hub.cluster };
  await writeRecording(RELEASE_COMMIT, clusters, VALUES);
}, 240_000);
