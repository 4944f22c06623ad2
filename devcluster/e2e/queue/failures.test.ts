import { JOBS, PODS } from '@mcad/client';
import { eventually, SIM } from '../../src';
import {
  conditions,
  eventsOf,
  evictPod,
  expectGone,
  failsWith,
  HANGS,
  NEVER_STARTS,
  ownNodes,
  secondsBetween,
  watchedJob,
  withSettings,
} from '../__fixtures__/lifecycle';
import { startPodGate } from '../__fixtures__/podGate';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { barePod, job, wrappedJob, wrapper } from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: gpuNodes(1, 4), concurrent: true });
const NO_RETRIES = { maxNumRequeuings: -1 };

const fails = (name, reason) =>
  mcad.reaches(name, {
    state: 'Failed',
    mcad: { phase: 'Finished', ending: { reason } },
  });

it.concurrent('a slow starter completes once its grace has grown', async () => {
  const slow = { seconds: 0, annotations: { [SIM.startAfter]: '5s' } };
  await mcad.submit(watchedJob('slow', slow, { timeInSeconds: 2 }));

  const status = await mcad.reaches('slow', { state: 'Completed' });

  expect(status.numberOfRequeueings).toBeGreaterThanOrEqual(2);
  expect(status.requeueingTimeInSeconds).toBe(
    2 * 2 ** status.numberOfRequeueings,
  );
  expect(status.mcad.earlierAttempts.slice(0, 2)).toMatchObject([
    {
      reason: 'TooFewPods',
      message: expect.stringMatching(/^After 2s, 0 of the 1 pods/),
    },
    { reason: 'TooFewPods', message: expect.stringMatching(/^After 4s/) },
  ]);
});

it.concurrent(
  'a cap of 2 gives three runs with a pause between, and then fails for good',
  async () => {
    const requeuing = {
      timeInSeconds: 1,
      growthType: 'none',
      maxNumRequeuings: 2,
      pauseTimeInSeconds: 2,
    };
    const object = await mcad.submit(
      watchedJob('capped', NEVER_STARTS, requeuing),
    );

    const status = await fails('capped', 'TooFewPods');

    expect(status).toMatchObject({
      canrun: false,
      numberOfRequeueings: 2,
      restarts: 2,
      message: expect.stringContaining('It has no retry left, of 2.'),
      mcad: { attempts: 3 },
      ...conditions({ PreemptCandidate: 'True/MinPodsNotRunning' }),
    });
    const [first, second] = status.mcad.earlierAttempts;
    expect(
      secondsBetween(first.admittedAt, second.admittedAt),
    ).toBeGreaterThanOrEqual(3);
    expect(await mcad.find(JOBS, 'capped')).toBeUndefined();
    expect(await mcad.podsOf(object)).toEqual([]);
  },
);

it.concurrent(
  'a wrapper gives its capacity up during the pause, which a request cuts short',
  async () => {
    const pod = { gpus: 1, ...(await ownNodes(mcad, 'pause', 1, { gpus: 1 })) };
    await mcad.submit(
      watchedJob(
        'pausing',
        { ...pod, ...failsWith(1) },
        { pauseTimeInSeconds: 3600 },
      ),
    );
    const { message } = await mcad.waits('pausing', 'RetryPause');
    expect(message).toMatch(
      /^Job "pausing" failed: .* It gets retry 1\. It pauses until/,
    );
    await mcad.reaches(
      'pausing',
      conditions({ Backoff: 'True/PreemptionTriggered' }),
    );

    await mcad.submit(wrappedJob('meanwhile', { ...pod, seconds: 0 }));
    await mcad.reaches('meanwhile', { state: 'Completed' });
    expect((await mcad.get('pausing')).status.mcad.attempts).toBe(1);

    await mcad.patch('pausing', {
      metadata: { annotations: { 'mcad.dev/requeue': 'now' } },
    });
    await mcad.reaches('pausing', { mcad: { attempts: 2 } });
  },
);

it.concurrent('zero retries can be asked for, and the logs stay', async () => {
  const object = await mcad.submit(
    watchedJob('once', failsWith(3), NO_RETRIES),
  );

  const { message, mcad: record } = await fails('once', 'ItemFailed');

  expect(message).toContain('It asks for no retries.');
  expect(record.attempts).toBe(1);
  expect(await mcad.podsOf(object)).toMatchObject([
    { status: { phase: 'Failed' } },
  ]);
});

it.concurrent(
  'a hold for debugging keeps the pods and the capacity until it is cut short',
  async () => {
    const pod = { gpus: 1, ...(await ownNodes(mcad, 'hold', 1, { gpus: 1 })) };
    const failing = wrappedJob('held', { ...pod, ...failsWith(1) });
    const object = await mcad.submit(
      withSettings(failing, { deletionOnFailureGracePeriodDuration: '1h' }),
    );
    await mcad.reaches('held', {
      state: 'Failed',
      message: expect.stringContaining('kept for debugging until'),
    });

    await mcad.submit(wrappedJob('after-held', pod));
    await mcad.waits('after-held', 'InsufficientResources');
    expect(await mcad.podsOf(object)).toHaveLength(1);

    await mcad.patch('held', { spec: { suspend: true } });
    await mcad.runs('after-held');
    await fails('held', 'ItemFailed');
  },
);

it.concurrent(
  'a wrapper whose pods never come gives its capacity back after its grace',
  async () => {
    const typo = { serviceAccountName: 'mistyped' };
    await mcad.submit(
      watchedJob(
        'podless',
        typo,
        { timeInSeconds: 1, ...NO_RETRIES },
        { minAvailable: 0 },
      ),
    );

    const { message } = await fails('podless', 'TooFewPods');
    expect(message).toMatch(/^After 1s, 0 of the 1 pods/);
  },
);

it.concurrent(
  'pods that have succeeded count, so a healthy job is not requeued as it ends',
  async () => {
    const items = [barePod('ending-0', { seconds: 0 }), barePod('ending-1')];
    await mcad.submit(
      wrapper('ending', items, { schedulingSpec: { minAvailable: 2 } }),
    );
    // What TorchX reads.
    const healthy = {
      state: 'Running',
      running: 1,
      Succeeded: 1,
      canrun: true,
    };
    await mcad.reaches('ending', healthy);

    await mcad.patch('ending', {
      spec: { schedulingSpec: { requeuing: { timeInSeconds: 1 } } },
    });
    await mcad.leaseIsRenewed(3);

    await mcad.reaches('ending', {
      ...healthy,
      requeueingTimeInSeconds: 1,
      mcad: { attempts: 1 },
    });
  },
);

it.concurrent(
  'an endless job fails at its run-time limit, and not before',
  async () => {
    await mcad.submit(
      watchedJob('endless', {}, {}, { dispatchDuration: { limit: 3 } }),
    );

    const status = await fails('endless', 'TimeLimit');

    expect(status).toMatchObject(
      conditions({ PreemptCandidate: 'True/DispatchDeadlineExceeded' }),
    );
    expect(status.mcad.ranSeconds).toBeGreaterThanOrEqual(3);
    expect(await mcad.find(JOBS, 'endless')).toBeUndefined();
  },
);

it.concurrent(
  'a pod that is stuck in Terminating is waited for, then forced, and nothing starts over it',
  async () => {
    const object = await mcad.submit(
      watchedJob('stuck', HANGS, { forceDeletionTimeInSeconds: 4 }),
    );
    await mcad.runs('stuck');
    const [old] = await mcad.podsOf(object);

    await mcad.patch('stuck', {
      metadata: { annotations: { 'mcad.dev/requeue': '1' } },
    });
    const { mcad: removing } = await mcad.reaches('stuck', {
      step: 'deleting',
    });
    const { mcad: again } = await mcad.reaches('stuck', {
      running: 1,
      mcad: { attempts: 2 },
    });

    expect(
      secondsBetween(removing.removingSince, again.admittedAt),
    ).toBeGreaterThanOrEqual(4);
    expect(await mcad.find(PODS, old.metadata.name)).toBeUndefined();
    const [{ message }] = await eventsOf(mcad, 'stuck', 'PodsForced');
    expect(message).toContain(old.metadata.name);
  },
);

it.concurrent(
  'a wrapper that the scheduler cannot place fails fast, uses no retry and lets others in',
  async () => {
    const pod = { gpus: 1, ...(await ownNodes(mcad, 'fast', 1, { gpus: 1 })) };
    const volumes = [
      { name: 'data', persistentVolumeClaim: { claimName: 'typo' } },
    ];
    await mcad.submit(
      watchedJob('unplaceable', { ...pod, volumes }, NO_RETRIES),
    );
    await mcad.submit(wrappedJob('placeable', pod));

    await mcad.runs('placeable');

    const status = await mcad.reaches('unplaceable', {
      state: 'Pending',
      mcad: { earlierAttempts: [{ reason: 'Unschedulable' }] },
      ...conditions({ PreemptCandidate: 'True/PodsFailedScheduling' }),
    });
    expect(status.numberOfRequeueings).toBeUndefined();
  },
);

it.concurrent(
  'a pod that a drain takes is replaced within the grace, and nothing restarts',
  async () => {
    const pod = { jobSpec: { backoffLimit: 1 } };
    const object = await mcad.submit(watchedJob('replaced', pod, NO_RETRIES));
    await mcad.runs('replaced');
    const [evicted] = await mcad.podsOf(object);

    await evictPod(mcad, evicted);

    await expectGone(mcad, PODS, evicted.metadata.name);
    await eventually(async () => {
      const { status } = await mcad.get('replaced');
      expect(await mcad.podsOf(object)).toMatchObject([
        { status: { phase: 'Running' } },
      ]);
      expect(status).toMatchObject({ running: 1, mcad: { attempts: 1 } });
      expect(status.message).toBeUndefined();
    });
  },
);

it.concurrent.each([
  ['job', job],
  ['pod', barePod],
])(
  'a %s that a drain makes fail starts afresh, and uses no retry',
  async (kind, item) => {
    const name = `drained-${kind}`;
    const schedulingSpec = { minAvailable: 1, requeuing: NO_RETRIES };
    const object = await mcad.submit(
      wrapper(name, [item(name)], { schedulingSpec }),
    );
    await mcad.runs(name);

    await evictPod(mcad, (await mcad.podsOf(object))[0]);

    const status = await mcad.reaches(name, {
      running: 1,
      mcad: { attempts: 2, earlierAttempts: [{ reason: 'PodsLost' }] },
    });
    expect(status.numberOfRequeueings).toBeUndefined();
  },
);

it.concurrent(
  'a job on a dead node gets the grace, and moves without using a retry',
  async () => {
    const pod = await ownNodes(mcad, 'dying', 2);
    const requeuing = {
      timeInSeconds: 8,
      forceDeletionTimeInSeconds: 1,
      ...NO_RETRIES,
    };
    const object = await mcad.submit(watchedJob('stranded', pod, requeuing));
    await mcad.runs('stranded');
    const [{ metadata, spec }] = await mcad.podsOf(object);

    await mcad.cluster.nodes.setReady(spec.nodeName, false);

    const { mcad: short } = await mcad.reaches('stranded', {
      message: expect.stringContaining('which is not ready'),
    });
    const { mcad: moved } = await mcad.reaches('stranded', {
      running: 1,
      mcad: { attempts: 2 },
    });
    expect(
      secondsBetween(short.shortSince, moved.admittedAt),
    ).toBeGreaterThanOrEqual(8);
    expect(moved.retries).toBeUndefined();
    await expectGone(mcad, PODS, metadata.name);
  },
);

it.concurrent(
  'a Job that Kubernetes leaves without pods, since its name has just been used, is created again',
  async () => {
    const labels = { 'job-name': 'namesake' };
    const gate = await startPodGate(mcad.cluster.client, labels);
    await mcad.submit(wrappedJob('namesake', { seconds: 0 }));
    await gate.isHolding;
    await mcad.cluster.kubectl([
      'annotate',
      'aw',
      'namesake',
      'mcad.dev/requeue=1',
    ]);
    await mcad.reaches('namesake', { mcad: { phase: 'Running', attempts: 2 } });
    gate.open();

    const status = await mcad
      .reaches('namesake', { state: 'Completed' })
      .finally(gate.close);

    expect(status.mcad.retries).toBeUndefined();
    expect(status.mcad.earlierAttempts).toMatchObject([
      { reason: 'Requested' },
      { reason: 'JobStalled' },
    ]);
  },
);
