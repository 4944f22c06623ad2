// Which nodes each booking has, and what is on them that should not be.
import { addResources, isInService, isSelected } from '../../placement';
import { compareCosts } from '../assign/strategies';
import { compareText } from '../order/rank';
import type { NodeInfo } from '../snapshot/nodeInfo';
import type { NodeTable } from '../snapshot/NodeTable';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';
import {
  addressesOf,
  isBookedFor,
  overlapInTime,
  type NodeAddress,
  type NodeBooking,
  type PlacedBooking,
} from './booking';
import { Calendar } from './Calendar';

const selected = ({ byName }: NodeTable, nodes: NodeBooking['nodes']) =>
  'names' in nodes
    ? nodes.names.flatMap(name => byName.get(name) ?? [])
    : [...byName.values()].filter(({ node }) => isSelected(nodes.rules, node));

function wholly({ clusters }: Snapshot, booking: NodeBooking): PlacedBooking {
  const found = [...clusters].map(
    ([name, { nodes }]) => [name, nodes.ask(selected, booking.nodes)] as const,
  );
  return { booking, nodes: new Map(found.filter(([, all]) => all.length > 0)) };
}

/** By node, the queue's work that has pods there. */
function residents(snapshot: Snapshot) {
  const byNode = new Map<NodeInfo, AdmittedWorkload[]>();
  for (const workload of snapshot.admitted) {
    if (!workload.end || snapshot.assumed.get(workload)?.timing === 'nominated')
      continue;
    const { byName } = snapshot.cluster(workload.cluster).nodes;
    for (const { node } of snapshot.podsOf(workload)) {
      const info = byName.get(node);
      if (info && !byNode.get(info)?.push(workload))
        byNode.set(info, [workload]);
    }
  }
  return byNode;
}

const strangersOn = (
  snapshot: Snapshot,
  booking: NodeBooking,
  info: NodeInfo,
) =>
  (snapshot.ask(residents, snapshot).get(info) ?? []).filter(
    ({ quota }) => !isBookedFor(booking, quota),
  );

const endOf = ({ end }: AdmittedWorkload) =>
  Math.min(end?.time ?? Infinity, Number.MAX_VALUE);

/** The work that may still be on a booking's nodes at its start, and that it is not for. */
export function workInTheWayOf(
  snapshot: Snapshot,
  { booking, nodes }: PlacedBooking,
): AdmittedWorkload[] {
  const strangers = [...nodes.values()]
    .flat()
    .flatMap(info => strangersOn(snapshot, booking, info));
  return [...new Set(strangers)].filter(each => endOf(each) > booking.start);
}

/**
 * The nodes that are clear soonest. Of those that are clear in time it keeps its own, which work
 * has been kept off, and then takes those that are busy longest, and so stand idle least.
 */
function byAmount(
  snapshot: Snapshot,
  { booking, nodes }: PlacedBooking,
  had: readonly NodeAddress[],
  taken: ReadonlySet<NodeInfo>,
): PlacedBooking {
  const own = new Set(
    had.map(each => snapshot.cluster(each.cluster).nodes.byName.get(each.name)),
  );
  // A roll-out's hold passes, and maintenance takes its own nodes out of service.
  const serves = (info: NodeInfo) =>
    isInService(info.node) || (booking.leaves.length === 0 && own.has(info));
  const ranked = [...nodes]
    .flatMap(([cluster, infos]) => infos.map(info => ({ cluster, info })))
    .filter(({ info }) => serves(info) && !info.isPlanned)
    .filter(({ info }) => !taken.has(info))
    .map(({ cluster, info }) => {
      const ends = strangersOn(snapshot, booking, info).map(endOf);
      const clearAt = Math.max(0, ...ends);
      const late = Math.max(clearAt, booking.start);
      return { cluster, info, cost: [late, Number(!own.has(info)), -clearAt] };
    })
    .sort(
      (a, b) =>
        compareCosts(a.cost, b.cost) ||
        compareText(a.cluster, b.cluster) ||
        compareText(a.info.name, b.info.name),
    );
  const left = new Map(booking.amounts);
  const stillLacking = () => [...left].filter(([, amount]) => amount > 0n);
  const chosen = new Map<string, NodeInfo[]>();
  for (const { cluster, info } of ranked) {
    const { available } = info;
    if (!stillLacking().some(([each]) => (available.get(each) ?? 0n) > 0n))
      continue;
    addResources(left, available, -1);
    chosen.set(cluster, [...(chosen.get(cluster) ?? []), info]);
  }
  const lacking = stillLacking().filter(([each]) => booking.amounts?.has(each));
  return {
    booking,
    nodes: chosen,
    lacking: lacking.length > 0 ? new Map(lacking) : undefined,
  };
}

/** Gives nodes to those that have not ended. An amount is found beside the nodes that others name, and beside the amounts before it. */
export function book(snapshot: Snapshot, bookings: readonly NodeBooking[]) {
  const before = snapshot.calendar.bookings;
  const all = bookings
    .filter(({ end }) => end > snapshot.now)
    .map(booking => wholly(snapshot, booking));
  const placed = all.filter(({ booking }) => !booking.amounts);
  for (const each of all.filter(({ booking }) => booking.amounts)) {
    const { booking } = each;
    const taken = placed
      .filter(other => overlapInTime(other.booking, booking))
      .flatMap(other => [...other.nodes.values()].flat());
    const last = before.find(other => other.booking.id === booking.id);
    // A hub's first cycles may come before its members' nodes.
    const had = last?.nodes.size ? addressesOf(last) : (booking.chosen ?? []);
    placed.push(byAmount(snapshot, each, had, new Set(taken)));
  }
  placed.sort((a, b) => a.booking.start - b.booking.start);
  snapshot.book(new Calendar(placed, snapshot.clusters, snapshot.now));
}
