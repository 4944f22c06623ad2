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
import { offReservedNodes } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import { Interner } from '../cache/equivalence';
import { exceeds } from '../limits/limit';
import type { QuotaRequest } from '../limits/quotaTree';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Destination,
  EquivalenceClass,
  KeptPlace,
} from '../workload';
import { afterDepartures, departures } from './departures';
import { isGuaranteed, nextEndOfGuarantee } from './guarantee';
import { spareNoticed } from './notice';
import { FairClaims } from './fairClaims';
import {
  groundAgainst,
  mayBeBorrowing,
  ownersOf,
  type PreemptionGround,
  type PreemptionRights,
} from './rights';
import { surplusFirst } from './surplus';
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

/** What all preemptors have in common. */
function survey(snapshot: Snapshot) {
  const leaving = departures(snapshot);
  const soon = new Freed(snapshot, leaving);
  const groups = [...snapshot.preemptible.values()].map(peers => {
    const { priority, quota } = peers.values().next().value as AdmittedWorkload;
    return { peers, priority, mayBorrow: mayBeBorrowing(soon, quota) };
  });
  return {
    ...{ leaving, soon, groups, standings: new Interner() },
    lowest: groups.reduce(
      (least, each) => Math.min(least, each.priority),
      Infinity,
    ),
    claims: new FairClaims(snapshot, soon),
    hasBorrowers: groups.some(({ mayBorrow }) => mayBorrow),
  };
}

/** The rights of a request but for its priority. Many requests have the same. */
function standingOf(snapshot: Snapshot, request: QuotaRequest) {
  const { soon, standings, claims } = snapshot.ask(survey, snapshot);
  return standings.intern({
    leaves: request.leaves,
    resources: [...request.amounts.keys()],
    owners: ownersOf(soon, request),
    claims: claims.of(request),
  });
}

const reachesBorrowers = ({
  owners,
  claims = [],
}: Pick<PreemptionRights, 'owners' | 'claims'>) =>
  owners.length + claims.length > 0;

const byPriority = () => new Map<number | string, PreemptionRights>();

/** Whom these rights reach, and what would be free without them and those that are leaving. */
function reachOf(snapshot: Snapshot, rights: PreemptionRights) {
  const { leaving, soon, groups } = snapshot.ask(survey, snapshot);
  const mayReclaim = reachesBorrowers(rights);
  const candidates = groups
    .filter(
      each => each.priority < rights.priority || (mayReclaim && each.mayBorrow),
    )
    .flatMap(({ peers }) => [...peers])
    .filter(each => groundAgainst(soon, rights, each));
  const freed = candidates.length
    ? new Freed(snapshot, [...leaving, ...candidates])
    : soon;
  return { candidates, freed };
}

/** The same without those that have their guaranteed run time. */
function reachNow(snapshot: Snapshot, rights: PreemptionRights) {
  const all = snapshot.ask(reachOf, rights);
  const candidates = all.candidates.filter(
    each => !isGuaranteed(snapshot, each),
  );
  if (candidates.length === all.candidates.length) return all;
  const { leaving } = snapshot.ask(survey, snapshot);
  return {
    candidates,
    freed: new Freed(snapshot, [...leaving, ...candidates]),
  };
}

/** Priorities and reclaims can form a ring, in which each evicts the next for ever. */
const isSpared = (
  { spares, idInRing = '' }: EquivalenceClass,
  other: AdmittedWorkload,
) => spares.includes(other.id) || !!other.oftenPreemptedBy?.includes(idInRing);

/** Undefined when there is nobody whose going it could wait for. */
function rightsAt(
  snapshot: Snapshot,
  { priority, ofPods, isNominated }: EquivalenceClass,
  { quota }: Destination,
): PreemptionRights | undefined {
  const known = snapshot.ask(survey, snapshot);
  const mayReclaim =
    known.hasBorrowers && reachesBorrowers(snapshot.ask(standingOf, quota));
  const reachesSome = priority > known.lowest || mayReclaim;
  if (!reachesSome && known.leaving.length === 0 && !isNominated)
    return undefined;
  const standing = snapshot.ask(standingOf, quota);
  const shared = snapshot.ask(byPriority, standing);
  const key = ofPods ? `${priority} ${ofPods}` : priority;
  const rights = shared.get(key) ?? { ...standing, priority, ofPods, snapshot };
  shared.set(key, rights);
  return rights;
}

function nominateOn(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  rights: PreemptionRights,
  {
    destination,
    constraints,
    mayEvict,
  }: {
    destination: Destination;
    constraints: BackfillConstraints;
    mayEvict: MayEvict;
  },
): Omit<Nomination, 'spares'> | undefined {
  const [{ isNominated }, { demand }] = [workloads, destination];
  const { leaving, soon } = snapshot.ask(survey, snapshot);
  const options = avoiding(constraints.avoidNodes);
  const takesAny = mayEvict === 'despiteGuarantees';
  const mightFit = (freed: Freed) =>
    mightFitWithout(freed, destination, options);
  const place = (candidates: AdmittedWorkload[]) => {
    const podSets = podSetsToPlace(snapshot, demand);
    const total = totalOf(demand.podSets);
    const found = placeAmong(
      snapshot,
      { rights, destination, podSets, options, total, takesAny },
      candidates,
    );
    if (!found || !(found.victims.length || leaving.length || isNominated))
      return undefined;
    const assignment = assignmentOf(
      snapshot,
      destination,
      found.nodes,
      constraints,
    );
    const { victims, needless } = found;
    return { assignment, destination, victims, needless };
  };
  // One whose victims are leaving needs no look at all the others.
  const waiting =
    (leaving.length > 0 || isNominated) && mightFit(soon) && place([]);
  if (waiting || !mayEvict) return waiting || undefined;
  const { candidates, freed } = snapshot.ask(
    takesAny ? reachOf : reachNow,
    rights,
  );
  return candidates.length > 0 && mightFit(freed)
    ? place(candidates.filter(each => !isSpared(workloads, each)))
    : undefined;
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

/** Of several destinations, that with the cheapest evictions wins, and then that with the cheapest shrinks. */
export function preempt(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  ahead: readonly Reservation[],
  mayEvict: MayEvict = workloads.mayEvict,
): Nomination | undefined {
  const found: Nomination[] = [];
  for (const destination of bestFirst(
    snapshot,
    destinationsOf(snapshot, workloads),
  )) {
    const rights = rightsAt(snapshot, workloads, destination);
    const isOpen =
      rights &&
      destination.charges.every(
        charge => charge.limit.tree || !exceeds(snapshot, charge),
      );
    const constraints = isOpen && offReservedNodes(ahead, destination);
    const nomination =
      constraints &&
      nominateOn(snapshot, workloads, rights, {
        destination,
        constraints,
        mayEvict: snapshot.settings.preemption && mayEvict,
      });
    if (nomination) found.push({ ...nomination, spares: ahead });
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
  workloads: EquivalenceClass,
  ahead: readonly Reservation[],
): boolean {
  const { preemption } = snapshot.settings;
  if (!preemption || !workloads.mayEvict) return false;
  if (snapshot.ask(nextEndOfGuarantee, snapshot) === undefined) return false;
  const known = snapshot.ask(byReservationsAhead, workloads);
  const awaits =
    known.get(ahead.length) ??
    !!preempt(snapshot, workloads, ahead, 'despiteGuarantees')?.victims.some(
      each => isGuaranteed(snapshot, each.workload),
    );
  known.set(ahead.length, awaits);
  return awaits;
}
