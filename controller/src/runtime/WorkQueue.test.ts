import { ApiError } from '@mcad/client';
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
