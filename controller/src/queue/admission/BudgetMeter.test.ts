import { readForest } from '@mcad/core';
import { BudgetMeter } from './BudgetMeter';

const NOW = Date.parse('2026-03-10T00:00:00Z');
const RENEWAL = Date.parse('2026-04-01');
const forestWith = budget =>
  readForest(
    [
      {
        metadata: { name: 'q', namespace: 'admin', labels: { tree: 'teams' } },
        spec: { children: [{ name: 'all', budget }] },
      },
    ],
    ['admin'],
  );
const TEN = forestWith({ hours: { cpu: 10 }, per: 'Month' });

function meterOf(hours, cores) {
  const row = { day: '2026-03-10', quota: { teams: 'all' } };
  const rows = jest.fn(() => [
    { ...row, hours: { cpu: hours }, running: { cpu: cores } },
  ]);
  return { rows, meter: new BudgetMeter({ rows }) };
}

beforeEach(() => jest.spyOn(performance, 'now').mockReturnValue(0));
afterEach(() => jest.restoreAllMocks());

it('reads no usage, and never wakes, where there is no budget', () => {
  const { meter, rows } = meterOf(1, 1);

  expect(meter.measure(forestWith(undefined), NOW)).toBeUndefined();
  expect([meter.noteChange(), meter.dueAt]).toEqual([false, Infinity]);
  expect(rows).not.toHaveBeenCalled();
});

it.each([
  ['for the renewal', 10, 0, RENEWAL],
  ['for its figures', 1, 1, NOW + 60_000],
  ['when the hours run out', 9.5, 180, NOW + 10_000],
])('wakes %s', (_, hours, cores, dueAt) => {
  const { meter } = meterOf(hours, cores);
  meter.measure(TEN, NOW);

  expect(meter.dueAt).toBe(dueAt);
});

it('reads no day from before the period', () => {
  const { meter, rows } = meterOf(1, 0);
  meter.measure(forestWith({ hours: { cpu: 10 }, per: 'Week' }), NOW);

  expect(rows).toHaveBeenCalledWith(NOW, Date.parse('2026-03-09'));
});

it('measures once for many changes, and at once for a new tree', () => {
  const { meter, rows } = meterOf(1, 0);
  const first = meter.measure(TEN, NOW);

  expect([meter.noteChange(), meter.noteChange()]).toEqual([true, false]);
  expect(meter.measure(TEN, NOW + 999)).toBe(first);
  meter.measure(TEN, NOW + 1000);
  meter.measure(forestWith({ hours: { cpu: 20 }, per: 'Month' }), NOW + 1001);
  expect(rows).toHaveBeenCalledTimes(3);
});
