import {
  deployed,
  GPU,
  job,
  manifest,
  node,
  NOW,
  pod,
  template,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { EVICTED_POD } from '../../__fixtures__/workloads';
import {
  ABSENT,
  admitted,
  after,
  live,
  recordAfter,
  SETTINGS,
  step,
  stored,
  withCondition,
} from '../../__fixtures__/wrapperSteps';
import { toMicroTime, toTimestamp } from '../../kube';
import { exists, podsToCome } from '../../workloads/podsToCome';
import { readWrapper } from '../model';
import { standingOf } from './standing';

const at = seconds => NOW + seconds * 1000;
const watched = (schedulingSpec = {}, items = [job('j', {})]) =>
  wrapper('w', items, {
    schedulingSpec: {
      minAvailable: 1,
      requeuing: { timeInSeconds: 10 },
      ...schedulingSpec,
    },
  });
const newer = (requests = {}) => v1beta2('w', [job('j', requests)]);
const own = (fields = {}) => pod('p', {}, { of: 'w', on: 'n', ...fields });
const unplaceable = {
  ...pod('p', {}, { of: 'w' }),
  status: {
    phase: 'Pending',
    conditions: [
      {
        type: 'PodScheduled',
        status: 'False',
        reason: 'Unschedulable',
        lastTransitionTime: toTimestamp(NOW),
      },
    ],
  },
};
const EVICTION = {
  cause: 'Priority',
  by: 'uid-other',
  priority: 0,
  message: 'Preempted.',
};

const cleared = (seconds, object) =>
  after(seconds, object, { sightings: [ABSENT] });

describe('too few pods', () => {
  const pods = [own({ phase: 'Pending' })];

  it('wakes at the end of the grace, and then retries after the pause', () => {
    const waiting = after(1, deployed(watched()), { pods });
    expect(step(waiting, { sightings: [live('j')], pods, now: at(2) })).toEqual(
      { do: 'rest', wakeAt: at(10) },
    );

    expect(cleared(11, after(10, waiting, { pods })).status).toMatchObject({
      state: 'Pending',
      numberOfRequeueings: 1,
      requeueingTimeInSeconds: 20,
      mcad: {
        retryAt: toMicroTime(at(100)),
        waiting: { reason: 'RetryPause' },
      },
    });
  });

  it('get a whole grace from when there were last enough', () => {
    const short = after(500, after(1, deployed(watched()), { pods: [own()] }), {
      pods,
    });

    expect(recordAfter(509, short, { pods }).phase).toBe('Running');
    expect(recordAfter(510, short, { pods })).toMatchObject({
      retries: 1,
      ending: { reason: 'TooFewPods' },
    });
    expect(
      recordAfter(510, short, { pods: [own()] }).shortSince,
    ).toBeUndefined();
  });

  it('are not too few when those of a finished item have been cleared away', () => {
    const object = deployed(
      watched({ minAvailable: 2 }, [job('j', {}), job('k', {})]),
    );
    const seen = {
      sightings: [withCondition('j', 'Complete'), live('k')],
      pods: [own({ set: '1-0' })],
    };
    expect(recordAfter(99, object, seen).phase).toBe('Running');
  });

  it('use no retry when the successor of a placed pod has no node', () => {
    const record = recordAfter(10, deployed(watched(), { placed: true }), {
      pods: [unplaceable],
    });
    expect([record.ending.reason, record.retries]).toEqual([
      'PodsLost',
      undefined,
    ]);
  });

  it.each([
    ['capacity', watched(), 5, 'Unschedulable'],
    ['quota', watched(), 910, 'Unschedulable'],
    ['quota', wrapper('w', [job('j', {})]), 900, 'Unschedulable'],
    ['external', watched(), 10, 'TooFewPods'],
  ])(
    'that have no node, admitted by %s (%#)',
    (admitBy, object, seconds, reason) => {
      const seen = { settings: { ...SETTINGS, admitBy }, pods: [unplaceable] };
      expect(recordAfter(seconds - 1, deployed(object), seen).phase).toBe(
        'Running',
      );
      expect(recordAfter(seconds, deployed(object), seen).ending.reason).toBe(
        reason,
      );
    },
  );
});

describe('a failed Job', () => {
  const sightings = [withCondition('j', 'Failed')];

  it('is blamed on a disruption only until its pods are whole again', () => {
    const hit = after(1, deployed(watched()), {
      lostPods: [EVICTED_POD],
    });
    const mended = after(2, hit, { pods: [own()] });

    expect(recordAfter(3, hit, { sightings }).ending.reason).toBe('PodsLost');
    expect(recordAfter(3, mended, { sightings })).toMatchObject({
      retries: 1,
      ending: { reason: 'ItemFailed' },
    });
  });

  it('keeps everything, and its capacity, with a minAvailable of -1', () => {
    const kept = after(
      1e6,
      after(1, deployed(watched({ minAvailable: -1 })), { sightings }),
    );

    expect(kept.status).toMatchObject({
      state: 'Failed',
      mcad: { phase: 'Kept' },
    });
    expect(standingOf(readWrapper(kept))).toBe('holds');
    expect(podsToCome(readWrapper(kept), [], exists)).toMatchObject([
      { count: 1 },
    ]);
    expect(recordAfter(2, kept, { eviction: EVICTION })).toMatchObject({
      phase: 'Removing',
      ending: { result: 'Failed' },
    });
  });

  it("is removed if it is an operator's, and its pods run on", () => {
    const torch = manifest('kubeflow.org/v1', 'PyTorchJob', 'j', {
      spec: { pytorchReplicaSpecs: { Worker: { template: template() } } },
    });
    const seen = { sightings, pods: [own()] };
    expect(
      step(after(1, deployed(wrapper('w', [torch])), seen), seen),
    ).toMatchObject({ do: 'delete', index: 0 });
  });

  it('is reset in v1beta2 under the same quota, and holds its capacity meanwhile', () => {
    const pausing = cleared(
      2,
      after(1, deployed(newer(), { quota: { org: 'a' } }), { sightings }),
    );

    expect(pausing.status).toMatchObject({
      phase: 'Resetting',
      resettingCount: 1,
    });
    expect(podsToCome(readWrapper(pausing), [], exists)).toMatchObject([
      { count: 1 },
    ]);
    expect(step(pausing, { now: at(3) })).toEqual({
      do: 'rest',
      wakeAt: at(91),
    });
    expect(after(91, pausing).status).toMatchObject({
      phase: 'Resuming',
      mcad: { attempts: 2, quota: { org: 'a' } },
    });
  });
});

it('counts only deployed time towards the run-time limit', () => {
  const limited = deployed(
    wrapper('w', [job('j', {})], {
      schedulingSpec: { dispatchDuration: { limit: 60 } },
    }),
  );
  const { mcad } = cleared(
    45,
    after(40, limited, { eviction: EVICTION }),
  ).status;
  const again = deployed(limited, {
    ranSeconds: mcad.ranSeconds,
    startedAt: toMicroTime(at(1000)),
  });

  expect(recordAfter(1019, again).phase).toBe('Running');
  expect(recordAfter(1020, again).ending).toMatchObject({
    result: 'Failed',
    reason: 'TimeLimit',
  });
});

describe('an eviction', () => {
  it.each([
    ['v1beta1', watched()],
    ['v1beta2', newer()],
  ])(
    'leaves a trace on a %s wrapper, and costs it no retry and no pause',
    (_, object) => {
      const running = deployed(object, {
        preemptionCount: 10,
        preemptions: Array(10).fill({ ...EVICTION, time: '' }),
      });
      const evicting = step(running, {
        sightings: [live('j')],
        eviction: EVICTION,
      });
      const { status } = cleared(1, stored(running, evicting));

      expect(evicting.event).toMatchObject({
        reason: 'Preempted',
        message: 'Preempted.',
      });
      expect(status.conditions).toContainEqual(
        expect.objectContaining({
          type: 'Preempted',
          status: 'True',
          message: 'Preempted.',
        }),
      );
      expect(status.mcad).toMatchObject({
        phase: 'Queued',
        preemptionCount: 11,
      });
      expect(status.mcad.preemptions).toHaveLength(10);
      expect([status.mcad.retries, status.mcad.retryAt]).toEqual([
        undefined,
        undefined,
      ]);
    },
  );

  it.each([[[]], [[own()]]])(
    'never runs a job again that has completed (%#)',
    pods => {
      const seen = {
        sightings: [withCondition('j', 'Complete')],
        pods,
        eviction: EVICTION,
      };
      const record = recordAfter(1, deployed(watched()), seen);
      expect(record.ending.result).toBe('Succeeded');
      // It is a victim only if pods of its own had to go.
      expect(record.preemptions?.length ?? 0).toBe(
        Number(record.phase === 'Removing'),
      );
    },
  );
});

describe('a submitter', () => {
  const sightings = [live('j')];

  it('keeps no pods behind a finalizer on a deleted wrapper', () => {
    const deleted = finalizers => {
      const object = deployed(watched());
      const metadata = {
        ...object.metadata,
        finalizers,
        deletionTimestamp: toTimestamp(NOW),
      };
      return { ...object, metadata };
    };
    const removing = after(0, deleted(['example.test/hold']), { sightings });

    expect(step(removing, { sightings })).toMatchObject({
      do: 'delete',
      index: 0,
    });
    expect(step(deleted(['orphan']), { sightings })).toEqual({ do: 'rest' });
  });

  it('cannot keep a winner waiting by asking never to be forced', () => {
    const never = watched({ requeuing: { forceDeletionTimeInSeconds: 0 } });
    const removing = after(
      1,
      deployed(never, { admittedAt: toMicroTime(NOW) }),
      { sightings, eviction: EVICTION },
    );
    const seen = {
      sightings: [ABSENT],
      pods: [own({ deletionTimestamp: toTimestamp(NOW) })],
    };

    expect(step(removing, { ...seen, now: at(600) }).do).not.toBe('forcePods');
    expect(step(removing, { ...seen, now: at(601) }).do).toBe('forcePods');
  });

  it('gives no quota back by a keyword that is reached before the job has ended', () => {
    const early = deployed(
      wrapper('w', [
        {
          completionstatus: 'Created',
          generictemplate: job('j', { [GPU]: 4 }),
        },
      ]),
    );
    const held = after(1, early, {
      sightings: [withCondition('j', 'Created')],
    });

    expect(held.status.state).toBe('Running');
    expect(podsToCome(readWrapper(held), [], exists)).toMatchObject([
      { count: 1 },
    ]);
    expect(
      after(2, held, { sightings: [withCondition('j', 'Complete')] }).status
        .state,
    ).toBe('Completed');
  });

  it('hides no template behind a stray list of containers', () => {
    const spec = {
      containers: [],
      pytorchReplicaSpecs: { Worker: { template: template() } },
    };
    const [item] = readWrapper(
      wrapper('w', [manifest('kubeflow.org/v1', 'PyTorchJob', 'w', { spec })]),
    ).items;

    expect(item.templatePaths).toContainEqual([
      'spec',
      'pytorchReplicaSpecs',
      'Worker',
      'template',
    ]);
  });

  it('does not run a finished job again by suspending the service beside it', () => {
    const service = manifest('apps/v1', 'Deployment', 'd', {
      spec: { template: template() },
    });
    const object = deployed(
      wrapper('w', [job('j', {}), service], { suspend: true }),
    );
    const seen = { sightings: [withCondition('j', 'Complete'), live('d')] };

    expect(recordAfter(1, object, seen)).toMatchObject({
      phase: 'Removing',
      ending: { result: 'Succeeded' },
    });
  });
});

describe('forced deletion', () => {
  const removing = after(
    0,
    deployed({ ...watched(), spec: { ...watched().spec, suspend: true } }),
  );
  const leaving = {
    deletionTimestamp: toTimestamp(NOW),
    deletionGracePeriodSeconds: 30,
  };
  const next = (seconds, seen) =>
    step(removing, { sightings: [ABSENT], now: at(seconds), ...seen });

  it('takes pods first, and then an object that waits for them', () => {
    const sightings = [
      live('j', {}, { ...leaving, finalizers: ['foregroundDeletion'] }),
    ];

    expect(next(569, { sightings, pods: [own(leaving)] }).do).toBe('write');
    expect(next(570, { sightings, pods: [own(leaving)] }).do).toBe('forcePods');
    expect(next(570, { sightings })).toMatchObject({
      do: 'delete',
      uid: 'uid-item-j',
      force: true,
    });
  });

  it('forces a pod once, and says so if it stays', () => {
    const pods = [own({ ...leaving, deletionGracePeriodSeconds: 0 })];
    expect(next(570, { pods }).status.message).toContain(
      'Pod "p" cannot be forced to go',
    );
  });
});

describe('v1beta2', () => {
  it('says once that it is Terminating', () => {
    const running = after(1, deployed(newer()));
    const metadata = { ...running.metadata, deletionTimestamp: 'now' };

    const deleted = after(2, { ...running, metadata });

    expect(deleted.status.phase).toBe('Terminating');
    expect(step(deleted)).toEqual({ do: 'rest' });
  });

  it('tolerates a failed pod for its grace, and recovers when it goes', () => {
    const pods = [own({ phase: 'Failed' })];
    const failing = after(100, deployed(newer(), { ready: true }), { pods });
    const unhealthy = object =>
      object.status.conditions.find(({ type }) => type === 'Unhealthy');

    expect(unhealthy(after(159, failing, { pods }))).toMatchObject({
      status: 'True',
      reason: 'FoundFailedPods',
    });
    expect(unhealthy(after(159, failing, { pods: [own()] }))).toMatchObject({
      status: 'False',
      reason: 'FoundNoFailedPods',
    });
    expect(recordAfter(160, failing, { pods })).toMatchObject({
      phase: 'Resetting',
      retryAt: toMicroTime(at(190)),
    });
  });

  it.each([
    [[], 60],
    [[own({ phase: 'Pending' })], 300],
  ])(
    'gives pods one grace to exist and another to run (%#)',
    (pods, seconds) => {
      expect(recordAfter(seconds - 1, deployed(newer()), { pods }).phase).toBe(
        'Running',
      );
      expect(recordAfter(seconds, deployed(newer()), { pods }).phase).toBe(
        'Resetting',
      );
    },
  );

  it('retries a forbidden create through the admission grace, and then resets', () => {
    const sightings = [
      { is: 'refused', message: 'denied', passing: false, forbidden: true },
    ];
    expect(after(59, admitted(newer()), { sightings }).status.phase).toBe(
      'Resuming',
    );
    expect(after(60, admitted(newer()), { sightings }).status.phase).toBe(
      'Resetting',
    );
  });

  it("keeps GPU pods off unhealthy nodes by the controller's label, and moves them", () => {
    const object = newer({ [GPU]: 1 });
    const { manifest: created } = step(admitted(object), {
      sightings: [ABSENT],
    });
    const seen = {
      pods: [pod('p', { [GPU]: 1 }, { of: 'w', on: 'n' })],
      nodeOf: name => node(name, {}, { labels: { health: 'EVICT' } }),
    };

    expect(
      created.spec.template.spec.affinity.nodeAffinity
        .requiredDuringSchedulingIgnoredDuringExecution,
    ).toEqual({
      nodeSelectorTerms: [
        {
          matchExpressions: [
            { key: 'health', operator: 'NotIn', values: ['TESTING', 'EVICT'] },
          ],
        },
      ],
    });
    expect(after(1, deployed(object), seen).status).toMatchObject({
      phase: 'Resetting',
      resettingCount: 0,
    });
  });
});

it.each([
  [{ org: 'a', gpus: 'b' }, { 'mcad.dev/quota': 'gpus=b,org=a' }],
  [undefined, undefined],
])(
  "writes the quota %j on pod templates, in place of the user's own",
  (quota, annotations) => {
    const forged = job('j', {});
    forged.spec.template.metadata = {
      annotations: { 'mcad.dev/quota': 'org=rich' },
    };
    const object = wrapper('w', [forged], { priority: 3 });
    const creating = after(0, object, {
      verdict: { admit: true, quota, ageing: 4 },
      priorityCap: 5,
    });

    expect(creating.status.systempriority).toBe(5);
    expect(
      step(creating, { sightings: [ABSENT] }).manifest.spec.template.metadata
        .annotations,
    ).toEqual(annotations);
  },
);
