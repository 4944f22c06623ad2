// The fewest movable workloads whose restart elsewhere lets a pending one in. That is as hard as
// packing, so a likely set is found first, and then every smaller one is tried where there are few enough.
import { assignmentOf } from '../assign/assign';
import {
  bestFirst,
  destinationsOf,
  filterOf,
  freeInPool,
  mightFitWithout,
} from '../assign/destinations';
import { pack } from '../assign/pack';
import { avoiding, someSpot } from '../assign/spots';
import { totalOf, type Assignment } from '../assignment';
import { offReservedCapacity } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import { isWithinLimits } from '../limits/limit';
import { afterDepartures, departures } from '../preemption/departures';
import { isGuaranteed } from '../preemption/guarantee';
import type { Nomination, Victim } from '../preemption/preempt';
import { leastImportantFirst } from '../preemption/victimCost';
import { VictimSearch } from '../preemption/victims';
import { Freed } from '../snapshot/Freed';
import { covers } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Destination,
  EquivalenceClass,
  Movable,
  PendingWorkload,
} from '../workload';
import { standIn } from './places';
import { shortlist } from './shortlist';

/** Each is without the workload that found no place in the one before. */
const MOST_LIKELY_SETS = 4;
/** With no more, even those with nowhere to go as things are may take each other's nodes. */
const FEW_MOVERS = 16;
const MOST_SETS_TRIED = 1100;
/** Of those, the ones that the winner fits without, so that each member needs a packing. */
const MOST_SETS_PLACED = 100;
const MOST_ORDERS = 3;

/** A job's own annotation is all the right that a move needs. */
const CONSENT = { priority: Infinity, leaves: [], resources: [], owners: [] };

type Mover = AdmittedWorkload & { movable: Movable };
type MovePlan = Omit<Nomination, 'spares'>;

/** Those that may be moved now, and what would be free without them. */
function survey(snapshot: Snapshot) {
  const movers = ([...snapshot.movable] as Mover[])
    .filter(({ movable }) => movable.notBefore <= snapshot.now)
    .filter(each => !isGuaranteed(snapshot, each))
    .sort(leastImportantFirst(snapshot));
  const freed = new Freed(snapshot, [...departures(snapshot), ...movers]);
  return { movers, freed };
}

/** It has its quota, and its nodes have enough free in total. */
function isScattered(snapshot: Snapshot, destination: Destination) {
  const { cluster, demand, charges } = destination;
  const pool = snapshot.cluster(cluster).nodes.poolOf(filterOf(demand.podSets));
  return (
    snapshot.ask(isWithinLimits, charges) &&
    covers(snapshot.ask(freeInPool, pool), totalOf(demand.podSets))
  );
}

/** Where moves might help. It takes no packing. */
export function worthMovingFor(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
): Destination[] {
  // What was free in total may be kept by now for those that it has moved already.
  return destinationsOf(snapshot, workloads).filter(
    each =>
      (workloads.isDefragmenting || isScattered(snapshot, each)) &&
      mightFitWithout(snapshot.ask(survey, snapshot).freed, each),
  );
}

/** Ask it once those that are leaving have left. Each of its steps leaves the snapshot as it found it. */
class MoveSearch {
  private readonly nodes;
  private setsPlaced = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly winner: { id: string; destination: Destination },
    private readonly ahead: readonly Reservation[],
    private readonly victims: VictimSearch,
  ) {
    this.nodes = snapshot.cluster(winner.destination.cluster).nodes;
  }

  fewestOf(all: Mover[]): MovePlan | undefined {
    const promising = shortlist(
      this.snapshot,
      this.winner.destination,
      all.filter(each => this.hasSpotElsewhere(each)),
    ) as Mover[];
    const likely = this.likelyPlan(promising);
    const movers = all.length <= FEW_MOVERS ? all : promising;
    const most = likely ? likely.victims.length - 1 : movers.length;
    let [budget, sets] = [MOST_SETS_TRIED, 1];
    for (let size = 1; size <= most; size++) {
      sets = (sets * (movers.length - size + 1)) / size;
      budget -= sets;
      if (budget < 0) break;
      const plan = this.firstOfSize(movers, size, []);
      if (plan) return plan;
    }
    return likely;
  }

  /** Of those that are in the winner's way. */
  private likelyPlan(movers: Mover[]): MovePlan | undefined {
    let pool = this.victims.useful(movers);
    for (let tries = 0; tries < MOST_LIKELY_SETS; tries++) {
      const chosen = this.without(pool, this.victims.fits)
        ? this.victims.bestOf(pool)
        : undefined;
      const found =
        chosen && this.without(chosen, () => this.plan(chosen as Mover[]));
      if (!found || 'victims' in found) return found;
      pool = pool.filter(each => each !== found);
    }
    return undefined;
  }

  /** Without the nodes that bookings keep it off. */
  private destinationOf({ movable }: Mover): Destination {
    return destinationsOf(this.snapshot, movable.asks)[0] as Destination;
  }

  private hasSpotElsewhere(mover: Mover): boolean {
    const { pods } = mover;
    return this.destinationOf(mover).demand.podSets.some(set =>
      someSpot(this.nodes, set, {}, ({ info }) =>
        pods.some(({ node }) => node !== info.name),
      ),
    );
  }

  /** This also finds one that is in nobody's way but another mover's. */
  private firstOfSize(
    pool: Mover[],
    size: number,
    taken: Mover[],
  ): MovePlan | undefined {
    if (taken.length === size) {
      const isTried =
        this.victims.fits() && this.setsPlaced++ < MOST_SETS_PLACED;
      const found = isTried ? this.plan(taken) : undefined;
      return found && 'victims' in found ? found : undefined;
    }
    for (const [index, next] of pool.entries()) {
      const later = taken.length + 1 < size ? pool.slice(index + 1) : [];
      const plan = this.without([next], () =>
        this.firstOfSize(later, size, [...taken, next]),
      );
      if (plan) return plan;
    }
    return undefined;
  }

  private without<Answer>(gone: AdmittedWorkload[], ask: () => Answer) {
    return this.snapshot.whatIf(() => {
      for (const each of gone) this.snapshot.occupy(each, -1);
      return ask();
    });
  }

  /** With these off their nodes: a place for the winner and for each of them, or else one that has none. */
  private plan(movers: Mover[]): MovePlan | Mover | undefined {
    const { snapshot, winner } = this;
    return snapshot.whatIf(() => {
      const assignment = this.take(winner.destination);
      if (!assignment) return undefined;
      const order = [...movers];
      for (let tries = 1; ; tries++) {
        const victims = snapshot.whatIf(() => this.placeInOrder(order));
        const homeless = order[victims.length];
        if (!homeless)
          return { assignment, destination: winner.destination, victims };
        if (victims.length === 0 || tries === MOST_ORDERS) return homeless;
        order.unshift(...order.splice(victims.length, 1));
      }
    });
  }

  /** It stops at the first that has no place. */
  private placeInOrder(movers: Mover[]): Victim[] {
    const victims: Victim[] = [];
    for (const workload of movers) {
      const destination = this.destinationOf(workload);
      const nodes = this.take(destination)?.nodes;
      if (!nodes) break;
      const to = { by: this.winner.id, destination, nodes };
      victims.push({ workload, ground: { cause: 'Move', to } });
    }
    return victims;
  }

  /** A node that an autoscaler has yet to add is no place. */
  private take(destination: Destination): Assignment | undefined {
    const { snapshot, nodes } = this;
    const constraints =
      isWithinLimits(snapshot, destination.charges) &&
      offReservedCapacity(this.ahead, destination);
    if (!constraints) return undefined;
    const { podSets } = destination.demand;
    const packing = pack(nodes, podSets, avoiding(constraints.avoidNodes));
    if (
      !packing ||
      packing.flat().some(p => nodes.byName.get(p.node)?.isPlanned)
    )
      return undefined;
    snapshot.occupy(standIn('', { destination, nodes: packing }), 1);
    return assignmentOf(snapshot, destination, packing, constraints);
  }
}

function planAt(
  snapshot: Snapshot,
  winner: { id: string; destination: Destination },
  ahead: readonly Reservation[],
): MovePlan | 'needless' | undefined {
  const { id, destination } = winner;
  const constraints = offReservedCapacity(ahead, destination);
  if (!constraints) return undefined;
  const { podSets } = destination.demand;
  const victims = new VictimSearch(snapshot, {
    ...{ rights: CONSENT, destination, podSets, total: totalOf(podSets) },
    options: avoiding(constraints.avoidNodes),
  });
  const movers = snapshot
    .ask(survey, snapshot)
    .movers.filter(
      ({ cluster, movable }) =>
        cluster === destination.cluster && !movable.movedFor.includes(id),
    );
  return afterDepartures(snapshot, () =>
    victims.fits()
      ? 'needless'
      : new MoveSearch(snapshot, winner, ahead, victims).fewestOf(movers),
  );
}

/** Of several destinations, that with the fewest moves wins. Nobody is moved where those that are leaving anyway will do. */
export function findMoves(
  snapshot: Snapshot,
  { id, equivalenceClass }: PendingWorkload,
  ahead: readonly Reservation[],
): Nomination | undefined {
  let best: MovePlan | undefined;
  for (const destination of bestFirst(
    snapshot,
    worthMovingFor(snapshot, equivalenceClass),
  )) {
    const plan = planAt(snapshot, { id, destination }, ahead);
    if (plan === 'needless') return undefined;
    if (plan && plan.victims.length < (best?.victims.length ?? Infinity))
      best = plan;
  }
  return best && { ...best, spares: ahead };
}
