import { ApiError, WriteBrake } from '@mcad/kube';
import { WorkQueue } from './WorkQueue';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const pass = (milliseconds = 10) => jest.advanceTimersByTimeAsync(milliseconds);

function queueOf(implementation = async () => undefined) {
  const work = jest.fn(implementation);
  const workers = { urgent: 1, routine: 1 };
  const queue = new WorkQueue({ work, workers, onError: () => {} });
  return { queue, work, keys: () => work.mock.calls.map(([key]) => key) };
}

it('works once on a key that was added many times, and again if added meanwhile', async () => {
  const turn = Promise.withResolvers();
  const { queue, keys } = queueOf(() => turn.promise);
  for (const key of ['a', 'a', 'a']) queue.add(key);
  await pass();
  queue.add('a', 'urgent');
  await pass();
  expect(keys()).toEqual(['a']);

  turn.resolve(undefined);
  await pass();

  expect(keys()).toEqual(['a', 'a']);
});

it('does urgent work while routine work is stuck', async () => {
  const { queue, keys } = queueOf(() => new Promise(() => {}));
  for (const key of ['stuck', 'behind', 'promoted']) queue.add(key);
  await pass();

  queue.add('promoted', 'urgent');
  await pass();

  expect(keys()).toEqual(['stuck', 'promoted']);
});

it('comes back at the time that the work asks for', async () => {
  const { queue, work } = queueOf();
  work.mockResolvedValueOnce(Date.now() + 5000);
  queue.add('a');

  await pass(4900);
  expect(work).toHaveBeenCalledTimes(1);
  await pass(200);
  expect(work).toHaveBeenCalledTimes(2);
});

it('slows down under failures, however many events come', async () => {
  const { queue, work } = queueOf(() => Promise.reject(new Error('no')));

  for (let tick = 0; tick < 600; tick++) {
    queue.add('a', 'urgent');
    await pass(100);
  }

  expect(work.mock.calls.length).toBeGreaterThan(8);
  expect(work.mock.calls.length).toBeLessThan(20);
});

it('honours Retry-After', async () => {
  const { queue, work } = queueOf();
  work.mockRejectedValueOnce(
    new ApiError('Throttled', '', { retryAfterMs: 30_000 }),
  );
  queue.add('a');

  await pass(29_000);
  expect(work).toHaveBeenCalledTimes(1);
  await pass(2000);
  expect(work).toHaveBeenLastCalledWith('a', 1);
});

it('keeps its keys while paused, and retries at once when it resumes', async () => {
  const { queue, work, keys } = queueOf();
  work.mockRejectedValueOnce(
    new ApiError('Server', '', { retryAfterMs: 60_000 }),
  );
  queue.add('failed');
  await pass();
  queue.setPaused(true);
  queue.add('new');
  await pass(1000);
  expect(keys()).toEqual(['failed']);

  queue.setPaused(false);
  await pass();

  expect(keys()).toEqual(['failed', 'new', 'failed']);
});

it('leaves no timer when it stops', async () => {
  const { queue } = queueOf(async () => Date.now() + 1000);
  queue.add('a');
  await pass();

  await queue.stop();

  expect(jest.getTimerCount()).toBe(0);
});

it('lets the namespaces take turns', async () => {
  const { queue, keys } = queueOf();
  for (const key of ['flood/1', 'flood/2', 'flood/3', 'quiet/1'])
    queue.add(key);

  await pass();

  expect(keys()).toEqual(['flood/1', 'quiet/1', 'flood/2', 'flood/3']);
});

it('gives a spare worker to a namespace that has none, up to twice the workers', async () => {
  const work = jest.fn(_key => new Promise<undefined>(() => {}));
  const workers = { urgent: 2, routine: 0 };
  const queue = new WorkQueue({ work, workers, onError: () => {} });
  for (const key of ['hung/1', 'hung/2', 'hung/3']) queue.add(key, 'urgent');
  await pass();

  for (const key of ['a/1', 'a/2', 'b/1', 'c/1']) queue.add(key, 'urgent');
  await pass();

  expect(work.mock.calls.map(([key]) => key)).toEqual([
    'hung/1',
    'hung/2',
    'a/1',
    'b/1',
  ]);
});

it('starts a new key while the retry of another hangs', async () => {
  const { queue, work, keys } = queueOf(() => new Promise(() => {}));
  work.mockRejectedValueOnce(new ApiError('Timeout', 'no answer'));
  queue.add('hanging');
  await pass(1000);

  queue.add('new');
  await pass();

  expect(keys()).toEqual(['hanging', 'hanging', 'new']);
});

describe('with a brake', () => {
  function brakedQueue(count, fails) {
    const brake = new WriteBrake();
    const work = jest.fn(async key => {
      brake.note({
        verb: 'patch',
        resource: 'appwrappers/status',
        isWrite: true,
        outcome: fails(key) ? 'Server' : 'ok',
      });
      if (fails(key)) throw new ApiError('Server', 'no space');
    });
    const workers = { urgent: 0, routine: 4 };
    const queue = new WorkQueue({ work, workers, brake, onError: () => {} });
    for (let index = 0; index < count; index++) queue.add(`bad/${index}`);
    return { queue, work, brake };
  }

  it.each([20, 5000])(
    'tries about one of %d failing keys a second, and all when one succeeds',
    async count => {
      let failing = true;
      const { work, brake } = brakedQueue(count, () => failing);
      await pass(10_000);
      work.mockClear();

      await pass(60_000);
      expect(work.mock.calls.length).toBeGreaterThanOrEqual(25);
      expect(work.mock.calls.length).toBeLessThanOrEqual(62);
      expect(brake.engaged).toBe(true);

      failing = false;
      work.mockClear();
      await pass(20_000);
      expect(new Set(work.mock.calls.map(([key]) => key)).size).toBe(count);
      expect(brake.engaged).toBe(false);
    },
  );

  it('does not keep a sound key behind the failing ones', async () => {
    const { queue, work } = brakedQueue(5000, key => key.startsWith('bad/'));
    await pass(10_000);

    queue.add('good/1');
    await pass(4100);

    expect(work).toHaveBeenCalledWith('good/1', 0);
  });
});
