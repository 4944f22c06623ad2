import { ReasonBacklog } from './ReasonBacklog';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function inRushWith(keys: string[]) {
  const rush = { isOn: true };
  const woken = [];
  const backlog = new ReasonBacklog(
    () => rush.isOn,
    key => woken.push(key),
  );
  expect(keys.every(key => backlog.holdsBack(key))).toBe(true);
  return { backlog, rush, woken };
}

const sweep = [...Array(200).keys()].map(index => `sweep/${index}`);

it('lets ten a second through a rush, and the namespaces take turns', () => {
  const { backlog, woken } = inRushWith([...sweep, 'team/only']);

  jest.advanceTimersByTime(1000);

  expect(woken).toEqual(['sweep/0', 'team/only', ...sweep.slice(1, 9)]);
  expect(backlog.holdsBack('team/only')).toBe(false);
  expect(backlog.holdsBack('sweep/9')).toBe(true);
});

it('wakes all that still wait once the rush is over', () => {
  const { backlog, rush, woken } = inRushWith(sweep);
  backlog.forget('sweep/0');

  rush.isOn = false;
  jest.advanceTimersByTime(400);

  expect(woken).toEqual(sweep.slice(1));
  expect(backlog.holdsBack('team/new')).toBe(false);
  expect(jest.getTimerCount()).toBe(0);
});

it('gives a turn for one write only', () => {
  const { backlog } = inRushWith(['team/job']);
  jest.advanceTimersByTime(100);

  backlog.forget('team/job');

  expect(backlog.holdsBack('team/job')).toBe(true);
});
