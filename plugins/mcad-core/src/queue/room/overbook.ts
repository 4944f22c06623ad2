// Room for promised pods that fit on no node any more.
import type { PodSet } from '../../appwrapper/model';
import {
  byName,
  emptiness,
  slotsFor,
  type NodeRoom,
  type Share,
} from './nodeRoom';
import type { Nodes } from './Nodes';

const freeOn = (room: NodeRoom, resource: string) => {
  const free = room.free.get(resource) ?? 0n;
  return free > 0n ? free : 0n;
};

/** Takes an amount from these nodes, the smallest remainders first. */
function scrape(rooms: NodeRoom[], resource: string, amount: bigint): Share[] {
  const shares: Share[] = [];
  let left = amount;
  const remainders = rooms
    .map(room => ({ room, free: freeOn(room, resource) }))
    .filter(({ free }) => free > 0n)
    .sort((a, b) => Number(a.free - b.free) || byName(a.room, b.room));
  for (const { room, free } of remainders) {
    if (left <= 0n) break;
    const taken = free < left ? free : left;
    shares.push({ room, requests: new Map([[resource, taken]]), count: 1 });
    left -= taken;
  }
  return shares;
}

/**
 * Claims the emptiest nodes for these pods. What those lack is taken from the others, or the
 * remainders there would be handed out, and more be admitted than the nodes have in all.
 */
export function overbook(nodes: Nodes, set: PodSet, count: number): Share[] {
  if (count === 0) return [];
  const { requests } = set;
  const rooms = [...nodes.poolOf([set]).members.keys()].filter(
    room => slotsFor(room.forJobs, requests) > 0 && !set.avoids?.has(room.name),
  );
  const claims = rooms
    .map(room => ({ room, score: emptiness(room, requests) }))
    .sort((a, b) => b.score - a.score || byName(a.room, b.room))
    .slice(0, count)
    .map(({ room }) => ({ room, requests, count: 1 }));
  const lacking = [...requests].map(([resource, each]) => {
    const found = claims
      .map(({ room }) => freeOn(room, resource))
      .reduce((sum, free) => sum + (free < each ? free : each), 0n);
    return [resource, each * BigInt(count) - found] as const;
  });
  nodes.occupy(claims, 1);
  const scraps = lacking
    .filter(([, amount]) => amount > 0n)
    .flatMap(([resource, amount]) => scrape(rooms, resource, amount));
  nodes.occupy(scraps, 1);
  return [...claims, ...scraps];
}
