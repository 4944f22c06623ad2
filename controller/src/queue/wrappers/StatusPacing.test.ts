import { StatusPacing } from './StatusPacing';

beforeEach(() => jest.useFakeTimers({ now: 100_000 }));
afterEach(() => jest.useRealTimers());

const wrapper = (uid, phase = 'Running') => ({ uid, record: { phase } });
const delayOf = (pacing, which, urgency, status = {}) =>
  Math.max(
    0,
    pacing.dueTime(which, { urgency, status }, Date.now()) - Date.now(),
  );

function rush(pacing) {
  for (let index = 0; index < 3; index++) {
    void pacing.track({ urgency: 'dispatch' }, () => new Promise(() => {}));
  }
}

it('holds moving counts for a second, and longer when many are moving', () => {
  const pacing = new StatusPacing();
  expect(delayOf(pacing, wrapper('first'), 'report')).toBe(0);

  const delays = [...Array(600).keys()].map(uid =>
    delayOf(pacing, wrapper(uid), 'coalesce'),
  );

  expect([delays[0], delays[100], delays[599]]).toEqual([1000, 3000, 10_000]);
});

it('confirms that items exist at once, unless there is a rush', () => {
  const pacing = new StatusPacing();
  expect(delayOf(pacing, wrapper('alone', 'Creating'), 'confirm')).toBe(0);

  rush(pacing);

  expect(delayOf(pacing, wrapper('among', 'Creating'), 'confirm')).toBe(1000);
});

it('lets a confirmation that has given way wait for its pods, as counts do', () => {
  const pacing = new StatusPacing();
  const confirm = (uid, status) =>
    delayOf(pacing, wrapper(uid, 'Creating'), 'confirm', status);
  rush(pacing);
  for (const uid of Array(201).keys()) confirm(uid);

  jest.advanceTimersByTime(1000);

  expect(confirm(0, { pending: 1, running: 1 })).toBe(4000);
  expect(confirm(1, { running: 2 })).toBe(0);
  expect(confirm(2, { Succeeded: 1 })).toBe(0);
  expect(confirm('after the rush')).toBe(0);
});

it("lets a running wrapper's report give way to a rush of dispatches, for 10 s at most", () => {
  const pacing = new StatusPacing();
  rush(pacing);
  expect(delayOf(pacing, wrapper('running'), 'report')).toBe(1000);
  expect(delayOf(pacing, wrapper('ending'), 'dispatch')).toBe(0);
  expect(delayOf(pacing, wrapper('waiting', 'Queued'), 'report')).toBe(0);

  jest.advanceTimersByTime(10_000);
  rush(pacing);

  expect(delayOf(pacing, wrapper('running'), 'report')).toBe(0);
});

it('holds an ordinary reason back only in a rush, until it wakes the wrapper', () => {
  const wake = jest.fn();
  const pacing = new StatusPacing(wake);
  const object = {
    apiVersion: 'workload.codeflare.dev/v1beta1',
    metadata: { namespace: 'team', name: 'job' },
  };
  const waiting = { ...wrapper('waiting', 'Queued'), object };
  expect(delayOf(pacing, waiting, 'explain')).toBe(0);

  rush(pacing);
  expect(delayOf(pacing, waiting, 'explain')).toBe(Infinity);
  jest.advanceTimersByTime(100);

  expect(wake.mock.calls).toEqual([['team/job']]);
  expect(delayOf(pacing, waiting, 'explain')).toBe(0);
});
