// Where a workload will fit soonest, on as few nodes as will do, once the work in its way has ended.
import { sumOf } from '../../placement';
import { podSetsToPlace } from '../assign/destinations';
import { fits, pack } from '../assign/pack';
import type { Packing } from '../assign/place';
import type { Spot, SpotOptions } from '../assign/spots';
import type { PodsOnNode } from '../assignment';
import { allQuotaLeft, type Charge } from '../limits/limit';
import { Freed } from '../snapshot/Freed';
import { amountOn, type NodeInfo } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import {
  CERTAINTY,
  type AdmittedWorkload,
  type Certainty,
  type Destination,
  type PodSet,
} from '../workload';
import { endOf, goneBy, type AwaitedWork } from './awaitedWork';
import { firstTime, timeOfQuota, timeOfSlots } from './firstTime';
import { freedOn, lackBy, lackOf, podLack } from './lack';
import type { WorkAhead } from './reservation';

export interface CapacitySearch {
  destination: Destination;
  awaited: AwaitedWork;
  /** Among that, at least all that is on the nodes that it may use. */
  residents: AwaitedWork;
  /** The nodes that it had, which it prefers. */
  previous: ReadonlySet<string>;
  options: SpotOptions;
}

export interface FutureCapacity {
  packing: Packing;
  ahead: WorkAhead;
}

class FutureSearch {
  private readonly podSets: readonly PodSet[];
  private readonly limited: readonly AdmittedWorkload[];
  private readonly limitedResidents: readonly AdmittedWorkload[];
  private readonly options: SpotOptions;
  private readonly charges: readonly Charge[];
  private readonly nodes;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly search: CapacitySearch,
  ) {
    const { destination, awaited, options } = search;
    this.nodes = snapshot.cluster(destination.cluster).nodes;
    this.podSets = podSetsToPlace(snapshot, destination.demand);
    this.charges = destination.charges.filter(({ limit }) => limit.hard);
    this.limited = awaited[CERTAINTY.byLimit] ?? [];
    this.limitedResidents = search.residents[CERTAINTY.byLimit] ?? [];
    this.options = options;
  }

  /**
   * Once its start is known, any node that is free by then will do. It takes those that are busy
   * longest, and leaves the others to work that could not run in a gap.
   */
  behindLimits(deadline: number): FutureCapacity | undefined {
    const { snapshot, nodes, podSets, options } = this;
    const goneAt = this.startBefore(deadline);
    if (goneAt >= deadline) return undefined;
    const gone = goneBy(this.limitedResidents, goneAt);
    const freed = new Freed(snapshot, [], gone);
    const busyUntil = this.busyUntil(gone, freed);
    const packing = pack(nodes, podSets, {
      ...options,
      extra: freed.byNode,
      strategy: (spot, set) => [
        -busyUntil(spot, set),
        ...this.steadily(spot, set),
      ],
    });
    const ahead = { certainty: CERTAINTY.byLimit, goneAt, lack: 0 };
    return packing && { packing, ahead };
  }

  /** Or some later time, if it has none before the deadline. */
  private startBefore(deadline: number): number {
    const { snapshot, nodes, podSets, options, limitedResidents } = this;
    const { cluster } = this.search.destination;
    const ofQuota = timeOfQuota(snapshot, this.limited, this.charges);
    if (ofQuota >= deadline) return ofQuota;
    const pods = { cluster, podSets, options };
    const ofSlots = timeOfSlots(snapshot, limitedResidents, pods, deadline);
    const ofNodes =
      podSets.length < 2 || ofSlots >= deadline
        ? ofSlots
        : firstTime(snapshot, limitedResidents, () =>
            fits(nodes, podSets, options),
          );
    return Math.max(ofQuota, ofNodes);
  }

  /** Without the work of these certainties. */
  private without(from: number, upTo: number): Freed {
    const [work = [], residents = []] = [
      this.search.awaited,
      this.search.residents,
    ].map(each => each.slice(from, upTo + 1).flat());
    return new Freed(this.snapshot, work, residents);
  }

  /** Where no limit tells, it takes the nodes that have least to lose. */
  behindOpenEnds(): FutureCapacity | undefined {
    const { nodes, podSets, options, charges, search } = this;
    if (search.awaited.slice(1).every(work => work.length === 0))
      return undefined;
    const stages = [this.without(0, CERTAINTY.byLimit)];
    for (const certainty of [CERTAINTY.sometime, CERTAINTY.never]) {
      const freed = this.without(0, certainty);
      stages.push(freed);
      if (!freed.allows(charges)) continue;
      const busyUntil = this.busyUntil(this.limitedResidents, freed);
      const packing = pack(nodes, podSets, {
        ...options,
        extra: freed.byNode,
        strategy: (spot, set) => {
          const { certainty: ends, lack } = podLack(stages, spot, set.requests);
          return [
            ends,
            lack,
            busyUntil(spot, set),
            ...this.steadily(spot, set),
          ];
        },
      });
      if (packing)
        return { packing, ahead: this.workAhead(packing.flat(), stages) };
    }
    return undefined;
  }

  /** The nodes that it had, then those that take most of its pods, then those with the fewest pods to drain. */
  private steadily({ info, slots, taken }: Spot, { count }: PodSet): number[] {
    const isNew = !this.search.previous.has(info.name);
    return [
      Number(isNew),
      -Math.min(count, slots + taken),
      -Number(info.free.get('pods') ?? 0n),
    ];
  }

  /** When the last of this work leaves a spot's node; 0 if the next pod need not wait for any. */
  private busyUntil(limited: readonly AdmittedWorkload[], freed: Freed) {
    const times = new Map<string, number>();
    for (const workload of limited) {
      if (workload.cluster !== this.search.destination.cluster) continue;
      for (const { node } of this.snapshot.podsOf(workload))
        times.set(node, endOf(workload));
    }
    return ({ info, free }: Spot, { requests }: PodSet) => {
      const now = (resource: string) =>
        amountOn(free, resource) - freedOn(freed, info, resource);
      return lackOf(requests, now) > 0 ? (times.get(info.name) ?? 0) : 0;
    };
  }

  private workAhead(pods: PodsOnNode[], stages: Freed[]): WorkAhead {
    const { snapshot, nodes, charges } = this;
    const last = stages.at(-1) as Freed;
    const lacks = charges.map(charge =>
      lackBy(stages, stage => {
        const left = allQuotaLeft(stage, charge);
        return lackOf(charge.amounts, resource => left.get(resource) ?? 0n);
      }),
    );
    const taken = nodes.sumByNode([], 1);
    for (const { node, requests, count } of pods) {
      const info = nodes.byName.get(node) as NodeInfo;
      for (let pod = 0; pod < count; pod++) {
        const free = sumOf(info.free, last.byNode.get(info), taken.get(info));
        lacks.push(podLack(stages, { info, free }, requests));
        taken.add(info, requests, -1);
      }
    }
    const certainty = lacks.reduce<Certainty>(
      (worst, each) => Math.max(worst, each.certainty) as Certainty,
      CERTAINTY.sometime,
    );
    const lack = lacks
      .filter(each => each.certainty === certainty)
      .reduce((sum, each) => sum + each.lack, 0);
    const openEnded = this.without(CERTAINTY.sometime, stages.length - 1);
    const isFree = () =>
      [...taken].every(([info, needed]) => {
        const left = sumOf(info.free, openEnded.byNode.get(info), needed);
        return [...needed.keys()].every(each => amountOn(left, each) >= 0n);
      });
    const goneAt = Math.max(
      timeOfQuota(openEnded, this.limited, charges),
      firstTime(snapshot, this.limitedResidents, isFree),
    );
    return { certainty, goneAt: goneAt < Infinity ? goneAt : 0, lack };
  }
}

/** Undefined when the end of all the awaited work would not do, or surely no better than `known`. */
export function findFutureCapacity(
  snapshot: Snapshot,
  search: CapacitySearch,
  known?: WorkAhead,
) {
  const future = new FutureSearch(snapshot, search);
  return known?.certainty === CERTAINTY.byLimit
    ? future.behindLimits(known.goneAt)
    : (future.behindLimits(Infinity) ?? future.behindOpenEnds());
}
