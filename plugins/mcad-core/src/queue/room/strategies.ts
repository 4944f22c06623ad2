// Ways to choose nodes for the pods of one set. Each takes nothing, and may come up short.
import type { PodSet } from '../../appwrapper/model';
import { addResources } from '../../placement';
import { insertSorted } from '../insertSorted';
import { byName, emptiness, type Share } from './nodeRoom';
import type { Opening, Openings } from './Openings';

export type Strategy = (openings: Openings, set: PodSet) => Share[];

const emptierFirst = (a: Opening, b: Opening) =>
  b.emptiness - a.emptiness || byName(a.room, b.room);

const insert = (ranked: Opening[], opening: Opening) =>
  insertSorted(ranked, opening, emptierFirst);

function emptiest(openings: Openings, { count, avoids }: PodSet): Opening[] {
  const ranked: Opening[] = [];
  for (const opening of openings.byRoom.values()) {
    if (avoids?.has(opening.room.name)) continue;
    const last = ranked[count - 1];
    if (last && emptierFirst(last, opening) < 0) continue;
    insert(ranked, opening);
    if (last) ranked.pop();
  }
  return ranked;
}

/** Each pod goes to the node that is then the emptiest, as with kube-scheduler. */
export const spread: Strategy = (openings, set) => {
  const { requests, count } = set;
  const ranked = emptiest(openings, set);
  const shares: Share[] = [];
  while (shares.length < count) {
    const best = ranked.shift();
    if (!best) break;
    const { room, slots } = best;
    shares.push({ room, requests, count: 1 });
    if (slots === 1 || shares.length === count) continue;
    const taken = (openings.byRoom.get(room)?.slots ?? 0) - slots + 1;
    const free = addResources(new Map(room.free), requests, -taken);
    const score = emptiness({ ...room, free }, requests);
    insert(ranked, { room, slots: slots - 1, emptiness: score });
  }
  return shares;
};

const filling =
  (order: 1 | -1): Strategy =>
  (openings, { requests, count, avoids }) => {
    const ranked = [...openings.byRoom.values()]
      .filter(({ room }) => !avoids?.has(room.name))
      .sort((a, b) => order * (a.slots - b.slots) || byName(a.room, b.room));
    const shares: Share[] = [];
    let wanted = count;
    for (const { room, slots } of ranked) {
      if (wanted === 0) break;
      shares.push({ room, requests, count: Math.min(slots, wanted) });
      wanted -= Math.min(slots, wanted);
    }
    return shares;
  };

/**
 * Spreading comes first, since that is what kube-scheduler will do. For pods of one size it
 * finds room if there is any. A mix may need the tightest nodes filled first, or the roomiest.
 */
export function strategiesFor(podSets: readonly PodSet[]): Strategy[] {
  return podSets.length > 1 ? [spread, filling(1), filling(-1)] : [spread];
}
