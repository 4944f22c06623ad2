// What all preemptors have in common, and who cannot have a victim.
import type { QuotaTree } from '../../quota/forest';
import { mightFitWithout } from '../assign/destinations';
import { Interner } from '../cache/equivalence';
import type { ClassMembers, QueuedWorkload } from '../cache/members';
import { isHopeless } from '../explain/obstacles';
import type { QuotaRequest } from '../limits/quotaTree';
import { Freed } from '../snapshot/Freed';
import type { Snapshot } from '../snapshot/Snapshot';
import { departures } from './departures';
import { Prospects } from './Prospects';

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

/** False when no workload of a lane has one, if it asks for no less and has no higher priority. */
export const mayHaveVictims = (
  snapshot: Snapshot,
  least: QuotaRequest,
  priority: number,
) => extentOf(snapshot, least, priority) !== 'nothing';

const extentsOfLane = () => new Map<number, ReturnType<typeof extentOf>>();
const exposedByPriority = () =>
  new Map<string, { freed: Freed; mightFit: Map<ClassMembers, boolean> }>();

function exposedTo(snapshot: Snapshot, priority: number, trees: QuotaTree[]) {
  const all = snapshot.ask(exposedByPriority, snapshot);
  const key = `${priority} ${trees.map(({ name }) => name)}`;
  let found = all.get(key);
  if (!found) {
    const freed = new Freed(snapshot, [
      ...snapshot.ask(survey, snapshot).leaving,
      ...snapshot.ask(prospectsOf, snapshot).exposedTo(priority, trees),
    ]);
    all.set(key, (found = { freed, mightFit: new Map() }));
  }
  return found;
}

/** False when a class has no victims, or too few. Most that have some reach only what is exposed to every team. */
export function mayPreempt(
  snapshot: Snapshot,
  {
    peers: { priority, least },
    shape,
    fellows,
    equivalenceClass,
  }: QueuedWorkload,
): boolean {
  if (!snapshot.settings.preemption || !equivalenceClass.mayEvict) return false;
  const lane = fellows.lane.bounds;
  const extents = snapshot.ask(extentsOfLane, lane);
  const ofLane =
    extents.get(priority) ?? extentOf(snapshot, lane.least, priority);
  extents.set(priority, ofLane);
  const extent =
    ofLane === 'more' ? extentOf(snapshot, least, priority) : ofLane;
  // One that can never fit would weigh all running work in every cycle, for good.
  if (extent === 'nothing' || isHopeless(snapshot, equivalenceClass))
    return false;
  if (extent === 'more') return true;
  const trees = least.leaves.map(({ tree }) => tree);
  const { freed, mightFit } = exposedTo(snapshot, priority, trees);
  const might =
    mightFit.get(shape) ??
    equivalenceClass.destinations.some(each => mightFitWithout(freed, each));
  mightFit.set(shape, might);
  return might;
}
