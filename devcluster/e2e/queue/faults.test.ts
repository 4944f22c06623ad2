import { JOBS } from '@mcad/client';
import { APP_WRAPPERS } from '@mcad/core';
import { CONTROLLER_USER, eventually, FaultProxy } from '../../src';
import {
  failsWith,
  HANGS,
  secondsBetween,
  watchedJob,
} from '../__fixtures__/lifecycle';
import { gpuNodes, useMcad } from '../__fixtures__/useMcad';
import { configMap, job, wrappedJob, wrapper } from '../__fixtures__/wrappers';

const mcad = useMcad({ nodes: gpuNodes(1, 4), controller: false });
const proxy = new FaultProxy();
const CREATE_JOB = /^POST \/apis\/batch\/v1\/namespaces\/default\/jobs/;
const statusWriteOf = name =>
  new RegExp(`^PATCH .*/appwrappers/${name}/status`);
const startController = () =>
  mcad.startController({
    kubeconfig: proxy.kubeconfig,
    args: ['--leader-elect-lease-duration=4s'],
  });

beforeAll(async () => {
  await proxy.start(mcad.cluster);
  await startController();
});
afterEach(() => proxy.clear());
afterAll(() => proxy.stop());

const jobsCreatedSince = async since =>
  (await mcad.writes(since)).filter(
    ({ verb, resource }) => verb === 'create' && resource === 'jobs',
  );

describe('a wrapper that is deleted', () => {
  it.each([
    ['admitted', 0],
    ['marked as dispatched', 1],
  ])('while it is being %s causes no retry loop', async (_, earlierWrites) => {
    const name = `vanishing-${earlierWrites}`;
    proxy.intercept(statusWriteOf(name), { times: earlierWrites });
    proxy.intercept(statusWriteOf(name), { before: () => mcad.delete(name) });

    await mcad.submit(wrappedJob(name, { gpus: 4 }));
    await mcad.submit(wrappedJob('successor', { gpus: 4 }));

    await mcad.runs('successor');
    await mcad.leaseIsRenewed(4);
    const requests = await mcad.cluster.audit({ user: CONTROLLER_USER });
    const failed = requests.filter(
      each => each.name === name && each.code >= 400,
    );
    expect(failed.map(({ verb, code }) => `${verb} ${code}`)).toEqual([
      'patch 404',
      'get 404',
    ]);
    expect(await mcad.find(JOBS, name)).toBeUndefined();
    expect(mcad.controller.process.output()).not.toContain('"level":"error"');
  });
});

describe('a passing error', () => {
  it('on a create that is applied late leaves nothing behind a hold', async () => {
    const since = Date.now();
    proxy.intercept(/^POST .*\/default\/configmaps/, {
      before: () => mcad.patch('late', { spec: { suspend: true } }),
      fault: 'appliedLate',
    });

    await mcad.submit(wrapper('late', [configMap('late')]));

    await mcad.waits('late', 'Suspended');
    const writes = await mcad.writes(since);
    expect(
      writes.filter(each => each.resource === 'configmaps').map(e => e.verb),
    ).toEqual(['create', 'delete']);
  });

  it('on a create is retried, and the wrapper says what is in its way', async () => {
    const failing = proxy.intercept(CREATE_JOB, {
      failWith: 500,
      times: Infinity,
    });
    await mcad.submit(
      wrapper('patient', [configMap('patient'), job('patient')]),
    );
    await mcad.reaches('patient', {
      state: 'Pending',
      message: expect.stringContaining('etcdserver: leader changed'),
    });

    failing.times = 0;

    expect((await mcad.runs('patient')).message).toBeUndefined();
  });

  it('on the admission keeps the capacity for the wrapper, and delays no other', async () => {
    const failing = proxy.intercept(statusWriteOf('unlucky'), {
      failWith: 503,
      times: Infinity,
    });
    await mcad.submit(wrappedJob('unlucky', { gpus: 3 }));
    await mcad.submit(wrappedJob('rival', { gpus: 3 }));
    await mcad.submit(wrappedJob('small', { gpus: 1 }));
    await mcad.runs('small');
    await mcad.waits('rival', 'InsufficientResources');

    failing.times = 0;

    await mcad.runs('unlucky');
  });

  it('on a delete is retried before the wrapper fails', async () => {
    const rule = proxy.intercept(/^DELETE .*configmaps/, {
      failWith: 500,
      times: 4,
    });
    const invalid = job('invalid', { restartPolicy: 'Never ever' });

    await mcad.submit(wrapper('tidy', [configMap('tidy'), invalid]));

    await mcad.reaches('tidy', { state: 'Failed' });
    expect(rule.hits).toBe(4);
    const { stderr } = await mcad.cluster.kubectl(['get', 'configmap', 'tidy']);
    expect(stderr).toContain('NotFound');
  });
});

it('passes the capacity on when the status of a wrapper is refused', async () => {
  proxy.intercept(statusWriteOf('cursed'), { failWith: 422, times: Infinity });

  await mcad.submit(wrappedJob('cursed', { gpus: 4 }));
  await mcad.submit(wrappedJob('blessed', { gpus: 4 }));

  await mcad.runs('blessed');
  expect(await mcad.find(JOBS, 'cursed')).toBeUndefined();
});

it('judges a wrapper again that changes while it is being admitted', async () => {
  proxy.intercept(statusWriteOf('growing'), {
    before: () =>
      mcad.patch('growing', { spec: wrappedJob('growing', { gpus: 5 }).spec }),
  });

  await mcad.submit(wrappedJob('growing', { gpus: 1 }));

  await mcad.waits('growing', 'NeverFits');
  expect(await mcad.find(JOBS, 'growing')).toBeUndefined();
});

describe('a Job is created once', () => {
  const generated = name =>
    wrapper(name, [{ ...job(''), metadata: { generateName: `${name}-` } }]);

  it.each([
    ['create', () => CREATE_JOB],
    ['admission', statusWriteOf],
  ])('when the answer to the %s is lost', async (name, patternFor) => {
    const since = Date.now();
    const rule = proxy.intercept(patternFor(name), { loseAnswer: true });

    await mcad.submit(generated(name));

    expect((await mcad.runs(name)).mcad.attempts).toBe(1);
    expect(rule.hits).toBe(1);
    expect(await jobsCreatedSince(since)).toMatchObject([{ code: 201 }]);
  });

  it('when it finishes and goes before its creation could be recorded', async () => {
    const since = Date.now();
    const jobSpec = { ttlSecondsAfterFinished: 0 };
    proxy.intercept(statusWriteOf('swift'), {});
    proxy.intercept(statusWriteOf('swift'), {
      failWith: 500,
      before: () =>
        eventually(async () =>
          expect(await mcad.find(JOBS, 'swift')).toBeUndefined(),
        ),
    });

    await mcad.submit(wrappedJob('swift', { seconds: 0, jobSpec }));

    await mcad.reaches('swift', { state: 'Completed' });
    expect(await jobsCreatedSince(since)).toHaveLength(1);
  });

  it('when the controller is killed before it has recorded that', async () => {
    const since = Date.now();
    proxy.intercept(statusWriteOf('killed'), {});
    proxy.intercept(statusWriteOf('killed'), {
      before: () => mcad.stopController('SIGKILL'),
      failWith: 500,
    });
    await mcad.submit(generated('killed'));
    await mcad.controller.process.exited;

    await startController();

    await mcad.runs('killed');
    expect(await jobsCreatedSince(since)).toMatchObject([{ code: 201 }]);
  });
});

describe('after kill -9', () => {
  const deletesSince = async (since, resource) =>
    (await mcad.writes(since)).filter(
      write =>
        write.verb === 'delete' &&
        write.resource === resource &&
        write.code < 300,
    );
  const dieAt = pattern =>
    proxy.intercept(pattern, {
      before: () => mcad.stopController('SIGKILL'),
      failWith: 500,
    });

  it('in the middle of a requeue, it finishes once, with its count and its pause', async () => {
    const since = Date.now();
    dieAt(/^DELETE .*jobs\/retried/);
    const requeuing = { maxNumRequeuings: 1, pauseTimeInSeconds: 8 };
    await mcad.submit(watchedJob('retried', failsWith(1), requeuing));
    await mcad.controller.process.exited;
    const { mcad: before } = (await mcad.get('retried')).status;
    expect(before).toMatchObject({ phase: 'Removing', retries: 1 });

    await startController();

    const { mcad: after } = await mcad.reaches('retried', {
      state: 'Failed',
      numberOfRequeueings: 1,
    });
    expect(
      secondsBetween(before.retryAt, after.admittedAt),
    ).toBeGreaterThanOrEqual(0);
    expect(await jobsCreatedSince(since)).toHaveLength(2);
    expect(await deletesSince(since, 'jobs')).toHaveLength(1);
  });

  it('in the middle of a forced deletion, it finishes once, from the stored time', async () => {
    const since = Date.now();
    const object = await mcad.submit(
      watchedJob('forced', HANGS, { forceDeletionTimeInSeconds: 2 }),
    );
    await mcad.runs('forced');
    dieAt(/^DELETE .*pods\/forced/);
    await mcad.patch('forced', { spec: { suspend: true } });
    await mcad.controller.process.exited;
    const { mcad: before } = (await mcad.get('forced')).status;
    // Counted from the restart, this delay would never pass. Counted from the record, it has.
    const removingSince = new Date(
      Date.parse(before.removingSince) - 3_600_000,
    ).toISOString();
    await mcad.patch('forced', {
      spec: {
        schedulingSpec: { requeuing: { forceDeletionTimeInSeconds: 3600 } },
      },
    });
    await mcad.client.patch(
      APP_WRAPPERS,
      object.metadata,
      { status: { mcad: { removingSince } } },
      { subresource: 'status' },
    );

    await startController();

    await mcad.waits('forced', 'Suspended');
    expect(await mcad.podsOf(object)).toEqual([]);
    expect(await deletesSince(since, 'pods')).toHaveLength(1);
  });
});

it('does not take a conflict on a delete to mean that the item is gone', async () => {
  await mcad.submit(wrappedJob('contested'));
  await mcad.runs('contested');
  const rule = proxy.intercept(/^DELETE .*jobs\/contested/, { failWith: 409 });

  await mcad.patch('contested', { spec: { suspend: true } });

  await mcad.waits('contested', 'Suspended');
  expect(rule.hits).toBe(1);
  expect(await mcad.find(JOBS, 'contested')).toBeUndefined();
});
