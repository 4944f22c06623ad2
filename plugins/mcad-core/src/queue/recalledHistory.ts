// The teams' recent use after a restart, from the recorded usage.
import { DAY } from '../kube';
import { flavoredResource } from '../placement';
import type { QuotaForest, QuotaTree } from '../quota/forest';
import { History, RecentUse, sizeOf, type UseAccount } from '../scheduler';
import type { UsageRow } from '../usage/rows';

/** A row has cores and GiB, and the scheduler thousandths of cores and of bytes. */
const scaleOf = (resource: string) =>
  resource === 'memory' ? 1000 * 2 ** 30 : 1000;

/** Its hours of what the tree limits, as one figure. */
function hoursIn({ resources }: QuotaTree, { hours, flavor }: UsageRow) {
  const limited = Object.entries(hours).filter(
    ([name]) =>
      resources.includes(name) ||
      resources.includes(flavoredResource(flavor, name)),
  );
  return sizeOf(
    new Map(
      limited.map(([name, n]) => [name, BigInt(Math.round(n * scaleOf(name)))]),
    ),
  );
}

/** A row does not say when in its day the hours were used, so they are taken as spread evenly. */
function partLeft(day: string, now: number, halfLife: number): number {
  const start = Date.parse(day);
  const end = Math.min(start + DAY, Math.max(now, start + 1));
  const left = (time: number) => 2 ** ((time - now) / halfLife);
  return ((left(end) - left(start)) * halfLife) / Math.LN2 / (end - start);
}

/** A history with these turns, and with the use that these rows tell of. */
export function recalledHistory(
  turns: History['turns'],
  rows: () => readonly UsageRow[],
  {
    forest,
    now,
    halfLife,
  }: { forest: QuotaForest; now: number; halfLife?: number },
): History {
  const accounts = new Map<string, UseAccount>();
  for (const row of halfLife && forest.trees.length > 0 ? rows() : []) {
    const left = Math.min(1, partLeft(row.day, now, halfLife as number));
    for (const tree of forest.trees) {
      const path = tree.nodes.get(row.quota[tree.name] ?? '')?.path ?? [];
      const more = left * hoursIn(tree, row);
      for (const { key } of more > 0 ? path : []) {
        const hours = (accounts.get(key)?.hours ?? 0) + more;
        accounts.set(key, { hours, size: 0, since: now });
      }
    }
  }
  return new History(new RecentUse(accounts), turns);
}
