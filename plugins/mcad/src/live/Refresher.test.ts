import { POLL_MS, Refresher, REST_MS, SLOW_POLL_MS } from './Refresher';

let fetchOnce;
let refresher;
const pass = ms => jest.advanceTimersByTimeAsync(ms);

function setHidden(hidden) {
  document.hidden = hidden;
  document.dispatchEvent(new Event('visibilitychange'));
}

beforeEach(() => {
  jest.useFakeTimers();
  globalThis.document = new EventTarget();
  fetchOnce = jest.fn(async () => true);
  refresher = new Refresher(fetchOnce);
});
afterEach(() => refresher.stop());

it('polls until a signal comes, and seldom after that', async () => {
  await pass(2 * POLL_MS + REST_MS);
  expect(fetchOnce).toHaveBeenCalledTimes(3);

  refresher.signal();
  await pass(SLOW_POLL_MS - 1);
  expect(fetchOnce).toHaveBeenCalledTimes(4);
  await pass(1);
  expect(fetchOnce).toHaveBeenCalledTimes(5);
});

it('polls often again after a failure', async () => {
  await pass(REST_MS);
  fetchOnce.mockResolvedValue(false);
  refresher.signal();
  await pass(POLL_MS);
  expect(fetchOnce).toHaveBeenCalledTimes(3);
});

it('answers all the signals that came during a fetch with one more', async () => {
  for (let i = 0; i < 10; i++) refresher.signal();
  expect(fetchOnce).toHaveBeenCalledTimes(1);
  await pass(POLL_MS);
  expect(fetchOnce).toHaveBeenCalledTimes(2);
});

it('rests in a hidden tab, and catches up when that is shown', async () => {
  setHidden(true);
  refresher.signal();
  await pass(2 * SLOW_POLL_MS);
  expect(fetchOnce).toHaveBeenCalledTimes(1);
  setHidden(false);
  expect(fetchOnce).toHaveBeenCalledTimes(2);
});

it('fetches nothing once it is stopped', async () => {
  refresher.stop();
  refresher.signal();
  await pass(SLOW_POLL_MS);
  expect(fetchOnce).toHaveBeenCalledTimes(1);
});
