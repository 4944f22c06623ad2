/** What decides a workload's position in the queue. */
export interface Rank {
  id: string;
  /** With its ageing, and under its namespace's cap. */
  priority: number;
  createdAt: number;
  firstSeen: string;
}

export const compareText = (a: string, b: string): number =>
  Number(a > b) - Number(a < b);

/**
 * One total order: priority, then age. Creation times have whole seconds, so first sight
 * keeps a burst of submissions in order, and the ID settles the rest.
 */
export function compareRanks(a: Rank, b: Rank): number {
  return (
    b.priority - a.priority ||
    a.createdAt - b.createdAt ||
    compareText(a.firstSeen, b.firstSeen) ||
    compareText(a.id, b.id)
  );
}
