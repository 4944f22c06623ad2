import type { Wrapper } from '../appwrapper/model';

/** When the controller first saw a wrapper, as a MicroTime. */
export type FirstSeen = (wrapper: Wrapper) => string;

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/**
 * One total order: priority, then age. Creation times have whole seconds, so first sight
 * keeps a burst of submissions in order, and the UID settles the rest.
 */
export function queueOrder(firstSeen: FirstSeen) {
  return (a: Wrapper, b: Wrapper): number =>
    b.priority - a.priority ||
    a.createdAt - b.createdAt ||
    compareText(firstSeen(a), firstSeen(b)) ||
    compareText(a.uid, b.uid);
}
