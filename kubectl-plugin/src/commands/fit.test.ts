import { exitCodeOf } from './fit';

it.each([
  [['start', 'preempt'], [], 0],
  [['start', 'wait'], [], 4],
  [['start'], ['NotSubmittable'], 1],
  [['wait'], ['NotSubmittable'], 1],
  [['wait', 'invalid'], ['NotSubmittable'], 3],
  [['never'], [], 3],
])('exits for %j with the notices %j with %d', (verdicts, reasons, code) => {
  const items = verdicts.map(verdict => ({ verdict }));
  const notices = reasons.map(reason => ({ reason }));
  expect(exitCodeOf({ items, notices })).toBe(code);
});
