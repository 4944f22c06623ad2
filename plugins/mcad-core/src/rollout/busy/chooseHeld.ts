// Which of a revision's nodes are kept free of new work, and since when.
import type { Wrapper } from '../../appwrapper/model';
import { groupBy, orderBy } from '../ordering';
import type { BusyNode } from './findBusyNodes';

/** @limit Nodes that one roll-out holds. */
export const MOST_HELD = 500;

/** One revision's nodes, by name. */
export interface Candidates {
  stored: ReadonlyMap<string, number>;
  /** Held, and between two agents. */
  changing: string[];
  /** Those with a serving agent to replace, in their turn. */
  waiting: string[];
  busyOn(node: string): BusyNode | undefined;
  /** `maxHeld`. */
  limit: number;
  /** What the budget has left. */
  room: number;
}

/** Nodes that were held together stay together, also when the limit is lowered. */
function keptOf(busy: string[], { stored, limit }: Candidates): string[] {
  const kept: string[] = [];
  const together = groupBy(
    busy.filter(name => stored.has(name)),
    name => String(stored.get(name)),
  );
  for (const names of together.values()) {
    if (kept.length < limit) kept.push(...names);
  }
  return kept;
}

/**
 * A hold lasts until its node is updated. Idle nodes pass busy ones, as far as the budget has room.
 * A job's nodes are held all at once, or the queue would fill the others when it ends.
 */
export function chooseHeld(
  candidates: Candidates,
  now: number,
): Map<string, number> {
  const { stored, changing, waiting, busyOn, limit, room } = candidates;
  const inTurn = orderBy(waiting, name => [stored.get(name) ?? Infinity]);
  const idle = inTurn
    .filter(name => !busyOn(name))
    .filter((name, place) => stored.has(name) || place < room);
  const busy = inTurn.filter(name => busyOn(name));
  const held = new Map(
    [...changing, ...idle, ...keptOf(busy, candidates)].map(name => [
      name,
      stored.get(name) ?? now,
    ]),
  );
  const jobsOn = (name: string): Wrapper[] => busyOn(name)?.wrappers ?? [];
  for (const first of busy) {
    if (held.size >= limit) break;
    if (held.has(first)) continue;
    const jobs = new Set(jobsOn(first));
    const fellows = busy.filter(name =>
      jobsOn(name).some(job => jobs.has(job)),
    );
    for (const name of [first, ...fellows])
      held.set(name, held.get(name) ?? now);
  }
  // The other jobs on those nodes bring only the nodes that they have to themselves, or there would be no end to it.
  const since = new Map(
    [...held].flatMap(([name, time]) =>
      jobsOn(name).map(job => [job, time] as const),
    ),
  );
  for (const name of busy.filter(each => !held.has(each))) {
    const times = jobsOn(name).map(job => since.get(job) ?? Infinity);
    const latest = Math.max(...times);
    if (Number.isFinite(latest)) held.set(name, latest);
  }
  return new Map(orderBy([...held].slice(0, MOST_HELD), ([name]) => [name]));
}
