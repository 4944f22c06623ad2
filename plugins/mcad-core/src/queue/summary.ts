import type { Waiting } from '../appwrapper/api';
import { countByState } from '../appwrapper/model';
import { summarizeFleet } from '../clusters/fleet/summarizeFleet';
import {
  findMissingDevices,
  formatAmount,
  memoizeByObject,
  type Node,
} from '../kube';
import {
  addResources,
  isNodeReady,
  raiseResources,
  readResources,
  toResourceList,
  type Resources,
} from '../placement';
import type { QuotaNode } from '../quota/forest';
import { namesOfLeaves } from '../quota/leaves';
import { summarizeForest, type Census } from '../quota/summary';
import { POLICY_MISSING } from './gates';
import type { QueueDecisions, QueuePlanner } from './QueuePlanner';
import type { QueueSummary } from './queueStatus';
import { currentCause } from './reservation/reasons';
import { summarizeReservation, summarizeSettings } from './reservation/summary';
import type { Nodes, PresentNode as NodeRoom } from './room';
import type { QueueState } from './state/QueueState';

/** @limit Waiting jobs that `QueueStatus` lists, and that get a position and an expected start. */
const MOST_WAITERS = 500;
const LONGEST_MESSAGE = 512;
/** @limit Sizes of node that `QueueStatus` lists. */
const MOST_GROUPS = 50;

/** The scheduler's and the API server's own messages may name things in a namespace. */
const PUBLIC_REASONS = new Set([
  'InsufficientResources',
  'Fragmentation',
  'NoEligibleNode',
  'NeverFits',
  'QuotaExceeded',
  'Preempting',
  'NoMember',
  'Reserved',
  'BehindReservation',
  'ReservationLapsed',
]);

/** The nodes of a quota tree are public, and a ResourceQuota is not. */
const isPublic = ({ reason, quota, tree }: Waiting) =>
  PUBLIC_REASONS.has(reason) && (!quota || !!tree);

function barringTaints(node: Node): string[] {
  return (node.spec?.taints ?? [])
    .filter(({ effect }) => effect !== 'PreferNoSchedule')
    .map(
      ({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`,
    )
    .sort();
}

const notBelowZero = (resources: Resources): Resources =>
  raiseResources(new Map(), resources);

function sum(rooms: NodeRoom[], pick: (room: NodeRoom) => Resources) {
  return rooms.reduce(
    (total, room) => addResources(total, notBelowZero(pick(room))),
    new Map<string, bigint>(),
  );
}

function pool(rooms: NodeRoom[]) {
  const capacity = sum(rooms, room => room.allocatable);
  const free = sum(rooms, room => room.free);
  return {
    capacity: toResourceList(capacity),
    used: toResourceList(addResources(new Map(capacity), free, -1)),
  };
}

/** The largest groups first. */
function grouped(rooms: NodeRoom[], keyOf: (node: Node) => string) {
  return [...Map.groupBy(rooms, room => keyOf(room.node))]
    .sort(([a, inA], [b, inB]) => inB.length - inA.length || (a < b ? -1 : 1))
    .slice(0, MOST_GROUPS)
    .flatMap(([, members]) =>
      members[0] ? { members, taints: barringTaints(members[0].node) } : [],
    );
}

/** Machines of one type differ by a few kilobytes, which rounding hides. */
const shapeKey = memoizeByObject((node: Node) =>
  JSON.stringify([
    barringTaints(node),
    [...readResources(node.status?.allocatable)]
      .filter(([, amount]) => amount > 0n)
      .map(([resource, amount]) => resource + formatAmount(resource, amount))
      .sort(),
  ]),
);

function leastForAgents(rooms: NodeRoom[]) {
  const most = rooms.reduce(
    (all, room) => raiseResources(all, room.forJobs),
    new Map<string, bigint>(),
  );
  const kept = addResources(new Map(smallestAllocatable(rooms)), most, -1);
  const list = toResourceList(notBelowZero(kept));
  return Object.keys(list).length ? list : undefined;
}

function smallestAllocatable(rooms: NodeRoom[]): Resources {
  const smallest = new Map<string, bigint>();
  for (const [resource, amount] of rooms.flatMap(r => [...r.allocatable])) {
    if (amount <= (smallest.get(resource) ?? amount)) {
      smallest.set(resource, amount);
    }
  }
  return smallest;
}

/** The capacity half of the summary. */
export function summarizeRoom(
  nodes: Pick<Nodes, 'all' | 'usable'>,
): Pick<
  QueueSummary,
  'capacity' | 'used' | 'nodes' | 'taintedPools' | 'shapes'
> {
  const rooms = nodes.usable();
  const allNodes = nodes.all().map(({ node }) => node);
  const { open = [], tainted = [] } = Object.groupBy(rooms, ({ node }) =>
    barringTaints(node).length ? 'tainted' : 'open',
  );
  const ready = allNodes.filter(isNodeReady).length;
  return {
    ...pool(open),
    nodes: {
      open: open.length,
      tainted: tainted.length,
      cordoned: ready - rooms.length,
      notReady: allNodes.length - ready,
    },
    taintedPools: grouped(tainted, node => barringTaints(node).join()).map(
      ({ members, taints }) => ({
        taints,
        nodes: members.length,
        ...pool(members),
      }),
    ),
    shapes: grouped(rooms, shapeKey).map(({ members, taints }) => ({
      allocatable: toResourceList(smallestAllocatable(members)),
      agents: leastForAgents(members),
      taints,
      nodes: members.length,
      free: toResourceList(sum(members, room => room.free)),
      mostFree: toResourceList(
        members.reduce(
          (most, room) => raiseResources(most, room.free),
          new Map<string, bigint>(),
        ),
      ),
    })),
  };
}

function takeCensus(
  { tenants }: QueueState,
  line: QueueDecisions['line'],
): Census {
  const counts = new Map<QuotaNode, ReturnType<Census>>();
  const of: Census = node => {
    const known = counts.get(node) ?? { admitted: 0, waiting: 0 };
    counts.set(node, known);
    return known;
  };
  const above = (leaves: readonly QuotaNode[] = []) =>
    leaves.flatMap(({ path }) => path).map(of);
  for (const lane of tenants.holders.values()) {
    for (const peers of lane.values()) {
      const [first] = peers;
      for (const each of above(first?.charge.leaves))
        each.admitted += peers.size;
    }
  }
  for (const [kin, members] of Map.groupBy(line, waiter => waiter.kin)) {
    for (const each of above(kin?.charge.leaves))
      each.waiting += members.length;
  }
  return of;
}

/** What `QueueStatus` says after a planner's latest pass. */
export function summarizeQueue(
  { state }: QueuePlanner,
  { line, reservation }: QueueDecisions,
): QueueSummary {
  const { policy, forest, settings, caps, fleet } = state.context;
  const objects = [...state.wrappers.values()].map(({ object }) => object);
  const census = takeCensus(state, line);
  return {
    ...summarizeRoom(state.nodes),
    missingDevices: findMissingDevices(
      state.nodes.all().map(({ node }) => node),
    ),
    members: fleet && summarizeFleet(fleet, state, summarizeRoom),
    counts: countByState(objects),
    waiting: line.length,
    queue: line.slice(0, MOST_WAITERS).flatMap((waiter, i) => {
      const { uid, priority, kin } = waiter;
      const waiting = currentCause(waiter);
      return waiting
        ? {
            uid,
            position: i + 1,
            priority: Math.floor(priority) || undefined,
            quota: namesOfLeaves(kin?.charge.leaves ?? []),
            reason: waiting.reason,
            message: isPublic(waiting)
              ? waiting.message.slice(0, LONGEST_MESSAGE).toWellFormed()
              : undefined,
          }
        : [];
    }),
    reservation: reservation && summarizeReservation(reservation),
    quotas: summarizeForest(forest, state.tenants.ledger, census),
    settings: { ...summarizeSettings(settings), maxPriority: caps.otherwise },
    blocked:
      policy.required && policy.inForceSince === undefined
        ? POLICY_MISSING.message
        : undefined,
  };
}
