// How much of each budget the recorded usage has taken.
import { HOUR, toTimestamp } from '../kube';
import {
  LOW_SHARE,
  periodAt,
  type Budget,
  type BudgetUse,
  type BudgetUses,
} from '../quota/budget';
import type { QuotaForest, QuotaNode, QuotaTree } from '../quota/forest';
import { dayOf } from './days';
import { NO_AMOUNTS, OTHER_USAGE, plusAmounts, type UsageRow } from './rows';

/** The hours of a leaf that has since been deleted count only at the root. */
function pathOf({ nodes, root, name }: QuotaTree, { quota }: UsageRow) {
  const leaf = Object.hasOwn(quota, name) && nodes.get(quota[name] ?? '');
  return (leaf || root)?.path ?? [];
}

function sumsIn(tree: QuotaTree, rows: readonly UsageRow[], now: number) {
  const firstDay = {
    Week: dayOf(periodAt('Week', now).start),
    Month: dayOf(periodAt('Month', now).start),
  };
  const sums = new Map<QuotaNode, Pick<UsageRow, 'hours' | 'running'>>();
  for (const node of tree.nodes.values())
    if (node.budget) sums.set(node, { hours: NO_AMOUNTS, running: NO_AMOUNTS });
  for (const row of sums.size > 0 ? rows : []) {
    for (const node of pathOf(tree, row)) {
      const sum = sums.get(node);
      if (!sum || row.day < firstDay[(node.budget as Budget).per]) continue;
      sum.hours = plusAmounts(sum.hours, row.hours);
      sum.running = plusAmounts(sum.running, row.running);
    }
  }
  return sums;
}

/** Earlier usage bears on no budget. `Infinity` where there is none. */
export function startOfBudgets({ trees }: QuotaForest, now: number): number {
  const periods = trees.flatMap(({ nodes }) =>
    [...nodes.values()].flatMap(({ budget }) => budget?.per ?? []),
  );
  return Math.min(
    ...[...new Set(periods)].map(per => periodAt(per, now).start),
  );
}

/** Rounded down to seconds or so, as `QueueStatus` has them, so that all who read it judge alike. */
const published = (hours: number) => Math.floor(hours * 1e4 + 1e-6) / 1e4;

/**
 * The use of every budget, from rows that reach to `now`. `changesAt` is the first time that one
 * is renewed, or gets low or is spent if the same pods keep running.
 */
export function measureBudgets(
  { trees }: QuotaForest,
  rows: readonly UsageRow[],
  now: number,
): { budgets: BudgetUses; changesAt: number; isInUse: boolean } {
  const budgets = new Map<string, BudgetUse>();
  let [changesAt, isInUse] = [Infinity, false];
  for (const [node, sum] of trees.flatMap(t => [...sumsIn(t, rows, now)])) {
    const budget = node.budget as Budget;
    const { end } = periodAt(budget.per, now);
    const used: Record<string, number> = {};
    changesAt = Math.min(changesAt, end);
    for (const [resource, allowed] of Object.entries(budget.hours)) {
      const hours = (used[resource] = published(sum.hours[resource] ?? 0));
      const rate = sum.running[resource] ?? 0;
      const next = [LOW_SHARE * allowed, allowed].find(mark => mark > hours);
      isInUse ||= rate > 0;
      if (next && rate > 0)
        changesAt = Math.min(
          changesAt,
          now + Math.ceil(((next - hours) / rate) * HOUR),
        );
    }
    budgets.set(node.key, { ...budget, used, renewsAt: toTimestamp(end) });
  }
  return { budgets, changesAt, isInUse };
}

const boundBelow = (node: QuotaNode): string[] => [
  ...node.namespaces,
  ...node.children.flatMap(boundBelow),
];

/** Those that are bound at or below a node with a budget, or have used it in this period. */
export function namespacesUnder(
  node: QuotaNode,
  rows: readonly UsageRow[],
  now: number,
): string[] {
  const firstDay = dayOf(periodAt(node.budget?.per ?? 'Month', now).start);
  const users = rows
    .filter(row => row.day >= firstDay && pathOf(node.tree, row).includes(node))
    .map(({ namespace }) => namespace);
  return [...new Set([...boundBelow(node), ...users])]
    .filter(namespace => namespace !== OTHER_USAGE)
    .sort();
}
