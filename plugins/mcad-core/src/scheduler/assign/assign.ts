// Finds free capacity and quota for a workload.
import type { Assignment, BackfillConstraints } from '../assignment';
import { backfillConstraints } from '../backfill/constraints';
import { afterDepartures } from '../preemption/departures';
import { compareRanks } from '../order/rank';
import type { AssumedPods, Snapshot } from '../snapshot/Snapshot';
import type {
  AdmittedWorkload,
  Destination,
  EquivalenceClass,
  PodSet,
} from '../workload';
import { fitsOn, inPolicyOrder, podSetsToPlace } from './destinations';
import { avoiding, fits, pack, type PackOptions } from './pack';

export interface Admission {
  assignment: Assignment;
  destination: Destination;
  /** It leaves the reservation alone, or has left it in time. */
  sparesReservation: boolean;
  /** Late pods that it goes before, and where those are assumed instead. */
  moved: [AdmittedWorkload, AssumedPods][];
}

function latePodsOn(snapshot: Snapshot, cluster: string) {
  return [...snapshot.assumed]
    .filter(
      ([each, { timing }]) => timing !== 'prompt' && each.cluster === cluster,
    )
    .sort(([a], [b]) => compareRanks(a, b));
}

/**
 * kube-scheduler knows nothing of assumed pods, and will spread a newcomer over their nodes. So
 * the newcomer is placed as it would be, and is let in only if the late pods still fit.
 */
function packBeforeLatePods(
  snapshot: Snapshot,
  cluster: string,
  podSets: readonly PodSet[],
  options: PackOptions,
) {
  const { nodes } = snapshot.cluster(cluster);
  const late = latePodsOn(snapshot, cluster);
  if (late.length > 0 && !fits(nodes, podSets, options)) return undefined;
  return snapshot.whatIf(() => {
    for (const [workload] of late) snapshot.assume(workload, undefined);
    const packing = pack(nodes, podSets, options);
    if (!packing) return undefined;
    const extra = nodes.sumByNode(packing.flat(), -1);
    const onceDue = <Answer>({ timing }: AssumedPods, ask: () => Answer) =>
      timing === 'nominated' ? afterDepartures(snapshot, ask) : ask();
    // Those that can stay go back first, or each that moved would displace the next.
    const displaced: Admission['moved'] = [];
    for (const [workload, assumed] of late) {
      if (onceDue(assumed, () => nodes.canTake(assumed.pods, extra)))
        snapshot.assume(workload, assumed);
      else displaced.push([workload, assumed]);
    }
    const moved: Admission['moved'] = [];
    for (const [workload, assumed] of displaced) {
      const { podSets: theirs = [], avoidNodes } = workload.unbound ?? {};
      const pods = onceDue(assumed, () =>
        pack(nodes, theirs, { ...avoiding(avoidNodes), extra }),
      )?.flat();
      if (!pods) return undefined;
      moved.push([workload, { ...assumed, pods }]);
      snapshot.assume(workload, { ...assumed, pods });
    }
    return { packing, moved };
  });
}

/** A newcomer whose own pods are late goes before nobody's, so that no two are assigned one place. */
export function behindLatePods(
  snapshot: Snapshot,
  { demand }: EquivalenceClass,
  admission: Admission,
): Admission {
  const { assignment, moved } = admission;
  if (moved.length === 0) return admission;
  const nodes = pack(
    snapshot.cluster(assignment.cluster).nodes,
    podSetsToPlace(snapshot, demand),
    avoiding(assignment.avoidNodes),
  );
  return nodes
    ? { ...admission, assignment: { ...assignment, nodes }, moved: [] }
    : admission;
}

function firstAdmission(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  constraintsOn: (destination: Destination) => BackfillConstraints | undefined,
): Omit<Admission, 'sparesReservation'> | undefined {
  const { demand, destinations } = workloads;
  const open = destinations.filter(each => fitsOn(snapshot, demand, each));
  if (open.length === 0) return undefined;
  for (const destination of inPolicyOrder(snapshot, demand, open)) {
    const { cluster } = destination;
    const constraints = constraintsOn(destination);
    const found =
      constraints &&
      packBeforeLatePods(
        snapshot,
        cluster,
        podSetsToPlace(snapshot, demand),
        avoiding(constraints.avoidNodes),
      );
    if (!found) continue;
    const assignment = { cluster, nodes: found.packing, ...constraints };
    return { assignment, destination, moved: found.moved };
  }
  return undefined;
}

function assignAround(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
  isBehind: boolean,
): Admission | undefined {
  const found = firstAdmission(snapshot, workloads, destination =>
    backfillConstraints(snapshot, workloads, destination, isBehind),
  );
  return found && { ...found, sparesReservation: true };
}

/** For those behind the reservation: only in a way that cannot delay it. */
export function backfill(snapshot: Snapshot, workloads: EquivalenceClass) {
  return assignAround(snapshot, workloads, true);
}

/** For the one with the reservation, and while there is none. */
export function assignFreely(snapshot: Snapshot, workloads: EquivalenceClass) {
  const found = firstAdmission(snapshot, workloads, () => ({}));
  return found && { ...found, sparesReservation: false };
}

/** For those ahead of the reservation, who spare it if they can. */
export function assignAnywhere(
  snapshot: Snapshot,
  workloads: EquivalenceClass,
) {
  const { reservation } = snapshot;
  const isWorthSparing = reservation && !reservation.isStale;
  return (
    (isWorthSparing && assignAround(snapshot, workloads, false)) ||
    assignFreely(snapshot, workloads)
  );
}
