import { gpuHours, usedBy } from '../__fixtures__/budgets';
import { GPU, NOW } from '../__fixtures__/queueObjects';
import { flatTree, forestOf, subtree } from '../__fixtures__/quotaObjects';
import { HOUR } from '../kube';
import { periodAt, stateOfBudget } from '../quota/budget';
import { measureBudgets, namespacesUnder } from './budgets';

const forest = forestOf(
  subtree(undefined, { root: { gpus: 8, budget: gpuHours(1000) } }),
  subtree('root', { lab: { budget: gpuHours(100, { per: 'Week' }) }, c: 1 }),
  subtree('lab', {
    a: { budget: gpuHours(10), namespaces: ['bound'] },
    b: 1,
  }),
);
const usedOf = rows =>
  Object.fromEntries(
    [...measureBudgets(forest, rows, NOW).budgets].map(([key, { used }]) => [
      key,
      used[GPU],
    ]),
  );

it.each([
  ['Month', '2026-12-31T23:59:59Z', '2026-12-01', '2027-01-01'],
  ['Month', '2028-02-01T00:00:00Z', '2028-02-01', '2028-03-01'],
  ['Week', '2026-03-01T23:59:59Z', '2026-02-23', '2026-03-02'],
  ['Week', '2026-03-02T00:00:00Z', '2026-03-02', '2026-03-09'],
  ['Week', '2027-01-01T12:00:00Z', '2026-12-28', '2027-01-04'],
])('the %s of %s is from %s to %s', (per, time, start, end) => {
  expect(periodAt(per, Date.parse(time))).toEqual({
    start: Date.parse(start),
    end: Date.parse(end),
  });
});

it('counts the hours of a leaf at every level, each in its own period', () => {
  expect(
    usedOf([
      usedBy('a', 1),
      usedBy('b', 2),
      usedBy('c', 4),
      usedBy('a', 8, { day: '2026-02-23' }),
      usedBy('a', 16, { day: '2026-02-22' }),
    ]),
  ).toEqual({ 'teams=root': 7, 'teams=lab': 11, 'teams=a': 1 });
});

it('counts a deleted leaf, and work from before the tree, only at the root', () => {
  expect(usedOf([usedBy('gone', 1), usedBy('', 2, { quota: {} })])).toEqual({
    'teams=root': 3,
    'teams=lab': 0,
    'teams=a': 0,
  });
});

it.each([
  [7.99, 'Within'],
  [8, 'Low'],
  [9.99, 'Low'],
  [10, 'Spent'],
])('calls %s of 10 hours %s', (hours, state) => {
  const { budgets } = measureBudgets(forest, [usedBy('a', hours)], NOW);

  expect(stateOfBudget(budgets.get('teams=a'))).toBe(state);
});

it.each([
  ['gets low', 4, 2, 2],
  ['is spent', 9, 2, 0.5],
  ['is renewed, once it is spent', 10, 2, 12],
  ['is renewed, while nothing runs', 9, 0, 12],
])('tells when a budget %s', (_, hours, gpus, inHours) => {
  const rows = [usedBy('a', hours, { running: { [GPU]: gpus } })];

  expect(measureBudgets(forest, rows, NOW)).toMatchObject({
    changesAt: NOW + inHours * HOUR,
    isInUse: gpus > 0,
  });
});

it('has nothing to wake for with no budget', () => {
  const plain = forestOf(flatTree(8, { a: 4 }));

  expect(measureBudgets(plain, [usedBy('a', 1)], NOW)).toEqual({
    budgets: new Map(),
    changesAt: Infinity,
    isInUse: false,
  });
});

it('finds the namespaces that are bound below a node, or have used it this period', () => {
  const rows = [
    usedBy('b', 1, { namespace: 'user' }),
    usedBy('b', 1, { namespace: '(other)' }),
    usedBy('b', 1, { namespace: 'former', day: '2026-02-01' }),
    usedBy('c', 1, { namespace: 'elsewhere' }),
  ];

  expect(namespacesUnder(forest.trees[0].nodes.get('lab'), rows, NOW)).toEqual([
    'bound',
    'user',
  ]);
});

it.each([
  [{ gpu: 1 }, /has hours of "gpu", which are never used/],
  [{ [`${GPU}@H100`]: 1 }, /which are never used/],
  [{}, /names no resource/],
])('reports a budget of %j, and keeps the tree sound', (hours, message) => {
  const { problems, trees } = forestOf(
    flatTree(8, { a: { budget: { hours, per: 'Week' } } }),
  );

  expect(problems).toMatchObject([
    {
      reason: 'InvalidBudget',
      child: 0,
      message: expect.stringMatching(message),
    },
  ]);
  expect(trees[0].problems).toEqual([]);
});
