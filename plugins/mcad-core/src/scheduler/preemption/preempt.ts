// Finds what would have to give way for a workload that does not fit.
import { assignmentOf } from '../assign/assign';
import {
  bestFirst,
  destinationsOf,
  mightFitWithout,
  podSetsToPlace,
} from '../assign/destinations';
import { pack } from '../assign/pack';
import { avoiding } from '../assign/spots';
import {
  totalOf,
  type Assignment,
  type BackfillConstraints,
} from '../assignment';
import { offReservedCapacity, offReservedNodes } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import type { QueuedWorkload } from '../cache/members';
import { exceeds } from '../limits/limit';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Destination,
  EquivalenceClass,
  KeptPlace,
} from '../workload';
import { afterDepartures } from './departures';
import { isGuaranteed, nextEndOfGuarantee } from './guarantee';
import { spareNoticed } from './notice';
import { toFreeBehind, type ToFree } from './reservedQuota';
import { groundAgainst, type PreemptionGround } from './rights';
import { surplusFirst } from './surplus';
import { reachNow, reachOf, rightsAt } from './reach';
import { mayHaveEnoughVictims, survey } from './survey';
import { VictimSearch, type Preemptor } from './victims';

export interface Victim {
  workload: AdmittedWorkload;
  ground:
    PreemptionGround | { cause: 'Move'; owner?: undefined; to: KeptPlace };
}

/** Where a workload is to run once others have left. With no victims, those that are leaving anyway do. */
export interface Nomination {
  assignment: Assignment;
  destination: Destination;
  victims: Victim[];
  spares: readonly Reservation[];
  /** The IDs of the workloads under notice that it can do without. */
  needless?: readonly string[];
}

/** Whether it may have victims. To explain a wait, it is asked as if none had a guaranteed run time. */
type MayEvict = boolean | 'despiteGuarantees';

/** Priorities and reclaims can form a ring, in which each evicts the next for ever. */
const isSpared = (
  { spares, idInRing = '' }: EquivalenceClass,
  other: AdmittedWorkload,
) => spares.includes(other.id) || !!other.oftenPreemptedBy?.includes(idInRing);

/** A destination at which it might fit without these candidates, and without those that are leaving. */
interface PreemptionOption {
  destination: Destination;
  constraints: BackfillConstraints;
  /** Undefined with no candidates. */
  toFree?: ToFree;
  candidates: AdmittedWorkload[];
}

/** For one destination: with no victim first, since one whose victims are leaving needs no look at all the others. It takes no search. */
function* optionsAt(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  destination: Destination,
  { ahead, mayEvict }: { ahead: readonly Reservation[]; mayEvict: MayEvict },
): Generator<PreemptionOption> {
  const isOpen = ({ charges }: Destination) =>
    charges.every(charge => charge.limit.tree || !exceeds(snapshot, charge));
  const constraints =
    isOpen(destination) && offReservedNodes(ahead, destination);
  if (!constraints) return;
  const { leaving, soon } = snapshot.ask(survey, snapshot);
  const options = avoiding(constraints.avoidNodes);
  const mayWait =
    workloads.isNominated ||
    (leaving.length > 0 && offReservedCapacity(ahead, destination));
  if (mayWait && mightFitWithout(soon, destination, options))
    yield { destination, constraints, candidates: [] };
  if (!mayEvict || !snapshot.settings.preemption) return;
  const toFree = toFreeBehind(ahead, soon, destination, options);
  if (!toFree || !isOpen(toFree.destination)) return;
  const { candidates, freed } = snapshot.ask(
    mayEvict === 'despiteGuarantees' ? reachOf : reachNow,
    rightsAt(snapshot, workloads, destination),
  );
  if (
    candidates.length > 0 &&
    mightFitWithout(freed, toFree.destination, options)
  )
    yield { destination, constraints, toFree, candidates };
}

function nominateAt(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  { destination, constraints, toFree, candidates }: PreemptionOption,
  takesAny: boolean,
): Omit<Nomination, 'spares'> | undefined {
  const { demand } = destination;
  const found = placeAmong(
    snapshot,
    {
      destination: toFree?.destination ?? destination,
      takesAny,
      rights: rightsAt(snapshot, workloads, destination),
      podSets: podSetsToPlace(snapshot, demand),
      options: avoiding(constraints.avoidNodes),
      total: totalOf(demand.podSets),
    },
    candidates.filter(
      each => toFree?.givesBack(each) && !isSpared(workloads, each),
    ),
  );
  const { leaving } = snapshot.ask(survey, snapshot);
  if (!found) return undefined;
  const { nodes, victims, needless } = found;
  if (victims.length + leaving.length === 0 && !workloads.isNominated)
    return undefined;
  const assignment = assignmentOf(snapshot, destination, nodes, constraints);
  return { assignment, destination, victims, needless };
}

/** Its nodes once those that are leaving have left, and the fewest of these candidates. */
function placeAmong(
  snapshot: Snapshot,
  winner: Preemptor,
  candidates: AdmittedWorkload[],
) {
  const { rights, destination, podSets, options } = winner;
  const search = new VictimSearch(snapshot, winner);
  return afterDepartures(snapshot, () => {
    const chosen = search.fits()
      ? []
      : surplusFirst(snapshot, search, candidates);
    if (!chosen) return undefined;
    const victims = chosen.flatMap(workload => {
      const ground = groundAgainst(snapshot, rights, workload);
      snapshot.occupy(workload, -1);
      return ground ? { workload, ground } : [];
    });
    const needless = spareNoticed(snapshot, search.fits);
    const nodes = pack(
      snapshot.cluster(destination.cluster).nodes,
      podSets,
      options,
    );
    return nodes && { nodes, victims, needless };
  });
}

const highestOf = (victims: Victim[]) =>
  victims.reduce(
    (most, { workload }) => Math.max(most, workload.priority),
    -Infinity,
  );

/** The lowest highest priority, and then the fewest. */
const cheaperFirst = (a: Victim[], b: Victim[]) =>
  highestOf(a) - highestOf(b) || a.length - b.length;

const evictedBy = ({ victims }: Nomination) =>
  victims.filter(({ workload }) => !workload.surplus);

/** False when `preempt` would find nothing. It takes no search. */
export function mightPreempt(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  ahead: readonly Reservation[],
  mayEvict: boolean,
): boolean {
  const { leaving } = snapshot.ask(survey, snapshot);
  return (
    (mayEvict || workloads.isNominated || leaving.length > 0) &&
    destinationsOf(snapshot, workloads).some(
      each =>
        !optionsAt(snapshot, workloads, each, { ahead, mayEvict }).next().done,
    )
  );
}

/** Of several destinations, that with the cheapest evictions wins, and then that with the cheapest shrinks. */
export function preempt(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  ahead: readonly Reservation[],
  mayEvict: MayEvict = workloads.mayEvict,
): Nomination | undefined {
  const takesAny = mayEvict === 'despiteGuarantees';
  const found: Nomination[] = [];
  for (const each of bestFirst(snapshot, destinationsOf(snapshot, workloads))) {
    for (const option of optionsAt(snapshot, workloads, each, {
      ahead,
      mayEvict,
    })) {
      const nomination = nominateAt(snapshot, workloads, option, takesAny);
      if (!nomination) continue;
      // Nothing is cheaper.
      if (nomination.victims.length === 0)
        return { ...nomination, spares: ahead };
      found.push({ ...nomination, spares: ahead });
      break;
    }
  }
  return found.sort(
    (a, b) =>
      cheaperFirst(evictedBy(a), evictedBy(b)) ||
      cheaperFirst(a.victims, b.victims),
  )[0];
}

const byReservationsAhead = () => new Map<number, boolean>();

/** Whether a workload that has found no victims would have some, but for their guaranteed run time. */
export function awaitsGuarantee(
  snapshot: Snapshot,
  workload: QueuedWorkload,
  ahead: readonly Reservation[],
): boolean {
  if (snapshot.ask(nextEndOfGuarantee, snapshot) === undefined) return false;
  if (!mayHaveEnoughVictims(snapshot, workload, ahead)) return false;
  const workloads = workload.equivalenceClass;
  const known = snapshot.ask(byReservationsAhead, workloads);
  const awaits =
    known.get(ahead.length) ??
    !!preempt(snapshot, workloads, ahead, 'despiteGuarantees')?.victims.some(
      each => isGuaranteed(snapshot, each.workload),
    );
  known.set(ahead.length, awaits);
  return awaits;
}
