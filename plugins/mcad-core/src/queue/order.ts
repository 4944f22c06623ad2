import type { Wrapper } from '../appwrapper/model';

/** When the controller first saw a wrapper, as a MicroTime. */
export type FirstSeen = (wrapper: Wrapper) => string;

/** What decides a wrapper's place. */
export interface Rank {
  /** With its ageing, and under its namespace's cap. */
  priority: number;
  createdAt: number;
  firstSeen: string;
  uid: string;
}

const LARGEST_PRIORITY = 2 ** 31 - 1;

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/**
 * One total order: priority, then age. Creation times have whole seconds, so first sight
 * keeps a burst of submissions in order, and the UID settles the rest.
 */
export function compareRanks(a: Rank, b: Rank): number {
  return (
    b.priority - a.priority ||
    a.createdAt - b.createdAt ||
    compareText(a.firstSeen, b.firstSeen) ||
    compareText(a.uid, b.uid)
  );
}

/** The order as far as the wrappers themselves tell it: with their caps, and without ageing. */
export function queueOrder(firstSeen: FirstSeen) {
  const rankOf = (wrapper: Wrapper): Rank => ({
    priority: Math.min(
      wrapper.priority,
      wrapper.record.priorityCap ?? Infinity,
    ),
    createdAt: wrapper.createdAt,
    firstSeen: firstSeen(wrapper),
    uid: wrapper.uid,
  });
  return (a: Wrapper, b: Wrapper): number => compareRanks(rankOf(a), rankOf(b));
}

/** A wrapper's priority once it has waited until `now`. */
export function agedPriority(wrapper: Wrapper, cap: number, now: number) {
  const seconds = Math.max(0, now - wrapper.createdAt) / 1000;
  const aged = wrapper.priority + wrapper.prioritySlope * seconds;
  return Math.max(-LARGEST_PRIORITY - 1, Math.min(aged, cap, LARGEST_PRIORITY));
}
