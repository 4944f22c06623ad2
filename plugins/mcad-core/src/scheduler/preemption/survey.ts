// What all preemptors have in common, and who cannot have a victim.
import type { QuotaTree } from '../../quota/forest';
import { mightFitWithout } from '../assign/destinations';
import { avoiding, type SpotOptions } from '../assign/spots';
import { offReservedNodes } from '../backfill/constraints';
import type { Reservation } from '../backfill/reservation';
import { Interner } from '../cache/equivalence';
import type { Bounds, QueuedWorkload } from '../cache/members';
import { neverFitsAt } from '../explain/obstacles';
import type { QuotaRequest } from '../limits/quotaTree';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import type { Destination } from '../workload';
import { departures } from './departures';
import { Prospects } from './Prospects';
import { toFreeBehind } from './reservedQuota';

export function survey(snapshot: Snapshot) {
  const leaving = departures(snapshot);
  const soon = new Freed(snapshot, leaving);
  return { leaving, soon, standings: new Interner() };
}

export function prospectsOf(snapshot: Snapshot) {
  return new Prospects(snapshot, snapshot.ask(survey, snapshot).soon);
}

const extentOf = (snapshot: Snapshot, least: QuotaRequest, priority: number) =>
  snapshot.settings.preemption
    ? snapshot.ask(prospectsOf, snapshot).extentFor(least, priority)
    : 'nothing';

const answersOfLane = () => new Map<number, LaneReach>();
const exposedByPriority = () => new Map<string, Freed>();
const answersOfShape = () => new Map<number, ShapeAnswers>();

/** Of the smallest request of a lane, at one priority. */
interface LaneReach {
  extent: ReturnType<typeof extentOf>;
  exposed?: Freed;
}

interface ShapeAnswers {
  /** Where it could ever fit and the reservations would let it evict, with the nodes that it would have to keep off. */
  open: [Destination, SpotOptions][];
  mightFit: Map<Freed, boolean>;
}

function exposedTo(snapshot: Snapshot, priority: number, trees: QuotaTree[]) {
  const all = snapshot.ask(exposedByPriority, snapshot);
  const key = `${priority} ${trees.map(({ name }) => name)}`;
  let freed = all.get(key);
  if (!freed) {
    freed = new Freed(snapshot, [
      ...snapshot.ask(survey, snapshot).leaving,
      ...snapshot.ask(prospectsOf, snapshot).exposedTo(priority, trees),
    ]);
    all.set(key, freed);
  }
  return freed;
}

function reachOfLane(snapshot: Snapshot, lane: Bounds, priority: number) {
  const all = snapshot.ask(answersOfLane, lane);
  let reach = all.get(priority);
  if (!reach) {
    reach = { extent: extentOf(snapshot, lane.least, priority) };
    all.set(priority, reach);
  }
  return reach;
}

/** False when no workload of a lane has one. */
export const mayHaveVictims = (snapshot: Snapshot, lane: Bounds) =>
  reachOfLane(snapshot, lane, lane.priority).extent !== 'nothing';

function answersFor(
  snapshot: Snapshot,
  workload: QueuedWorkload,
  ahead: readonly Reservation[],
): ShapeAnswers {
  const all = snapshot.ask(answersOfShape, workload.shape);
  let answers = all.get(ahead.length);
  if (!answers) {
    const open: ShapeAnswers['open'] = [];
    const { soon } = snapshot.ask(survey, snapshot);
    const { mayEvict, destinations } = workload.equivalenceClass;
    for (const each of mayEvict ? destinations : []) {
      const constraints = offReservedNodes(ahead, each);
      if (!constraints || neverFitsAt(snapshot, each)) continue;
      const options = avoiding(constraints.avoidNodes);
      const toFree = toFreeBehind(ahead, soon, each, options);
      // Bookings may keep some of its classes off the nodes on which it would fit.
      if (toFree || snapshot.calendar.bookings.length > 0)
        open.push([toFree?.destination ?? each, options]);
    }
    all.set(ahead.length, (answers = { open, mightFit: new Map() }));
  }
  return answers;
}

/** False when a class has no victims, or too few. Most that have some reach only what is exposed to every team. */
export function mayHaveEnoughVictims(
  snapshot: Snapshot,
  workload: QueuedWorkload,
  ahead: readonly Reservation[],
): boolean {
  if (!snapshot.settings.preemption) return false;
  const { peers, fellows } = workload;
  const { priority, least } = peers;
  const lane = fellows.lane.bounds;
  const reach = reachOfLane(snapshot, lane, priority);
  if (reach.extent === 'nothing') return false;
  const { open, mightFit } = answersFor(snapshot, workload, ahead);
  if (open.length === 0) return false;
  const extent =
    reach.extent === 'more' ? extentOf(snapshot, least, priority) : 'exposed';
  if (extent !== 'exposed') return extent === 'more';
  const freed = (reach.exposed ??= exposedTo(
    snapshot,
    priority,
    lane.least.leaves.map(({ tree }) => tree),
  ));
  const might =
    mightFit.get(freed) ??
    open.some(([each, options]) => mightFitWithout(freed, each, options));
  mightFit.set(freed, might);
  return might;
}
