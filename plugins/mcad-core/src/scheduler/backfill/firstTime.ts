// When enough will have ended. The work is in the order of its ends, and 0 means that nothing need end.
import { sumOf } from '../../placement';
import type { SpotOptions } from '../assign/spots';
import type { PodsOnNode } from '../assignment';
import {
  quotaLeft,
  takenOf,
  Totals,
  type Charge,
  type LimitUsage,
} from '../limits/limit';
import { SlotCount } from '../preemption/SlotCount';
import { coversWith, type NodeInfo } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import type { PodSet } from '../workload';
import { endOf, type AdmittedWork } from './awaitedWork';

/** For these charges to be within their limits. `Infinity` when all of it would not do. */
export function timeOfQuota(
  use: LimitUsage,
  limited: AdmittedWork,
  charges: readonly Charge[],
): number {
  let latest = 0;
  for (const { limit, amounts } of charges) {
    for (const [resource, amount] of amounts) {
      let lack = amount - quotaLeft(use, limit, resource);
      if (lack <= 0n) continue;
      const last = limited.find(
        each => (lack -= takenOf(each, limit, resource)) <= 0n,
      );
      latest = Math.max(latest, last ? endOf(last) : Infinity);
    }
  }
  return latest;
}

/** For each of these sets to fit by itself. `Infinity` when that is not so before `deadline`. */
export function timeOfSlots(
  snapshot: Snapshot,
  limited: AdmittedWork,
  {
    cluster,
    podSets,
    options,
  }: { cluster: string; podSets: readonly PodSet[]; options: SpotOptions },
  deadline: number,
): number {
  const { nodes } = snapshot.cluster(cluster);
  const within = options.within && new Set(options.within);
  const extra = new Totals<NodeInfo>();
  let short = podSets
    .map(set => ({
      set,
      pool: nodes.poolOf(set.filter),
      slots: new SlotCount(nodes, set, options),
    }))
    .filter(({ slots }) => !slots.isEnough);
  if (short.length === 0) return 0;
  const release = ({ node, requests, count }: PodsOnNode) => {
    const info = nodes.byName.get(node);
    if (!info || within?.has(info) === false) return;
    const users = short.filter(({ pool }) => pool.members.has(info));
    if (users.length > 0) extra.add(info, requests, count);
    for (const { set, slots } of users) {
      if (coversWith(info.free, extra.get(info), set.requests))
        slots.recount(info, sumOf(info.free, extra.get(info)));
    }
  };
  for (const workload of limited) {
    if (endOf(workload) >= deadline) break;
    if (workload.cluster === cluster)
      snapshot.podsOf(workload).forEach(release);
    if (short.some(({ slots }) => slots.isEnough))
      short = short.filter(({ slots }) => !slots.isEnough);
    if (short.length === 0) return endOf(workload);
  }
  return Infinity;
}

/** For `isEnough` to hold. It strides, since each try is a packing. `Infinity` when it never does. */
export function firstTime(
  snapshot: Snapshot,
  limited: AdmittedWork,
  isEnough: () => boolean,
): number {
  if (isEnough()) return 0;
  return snapshot.whatIf(() => {
    // It is not enough after `ended` of them, and is after `enough`.
    let [ended, enough] = [0, Infinity];
    while (ended < limited.length) {
      const next = Math.min(
        2 * ended + 1,
        Math.ceil((ended + enough) / 2),
        limited.length,
      );
      if (ended + 1 === enough) return endOf(limited[ended]);
      const checkpoint = snapshot.checkpoint();
      for (const workload of limited.slice(ended, next))
        snapshot.occupy(workload, -1);
      if (isEnough()) {
        snapshot.rollBack(checkpoint);
        enough = next;
      } else {
        ended = next;
      }
    }
    return Infinity;
  });
}
