import { countByState } from '../appwrapper/model';
import { formatAmount, type Node } from '../kube';
import {
  addResources,
  isNodeReady,
  raiseResources,
  toResourceList,
  type Resources,
} from '../placement';
import { POLICY_MISSING } from './gates';
import type { QueuePlan, QueueSnapshot } from './plan';
import type { QueueSummary } from './queueStatus';
import type { NodeRoom } from './room';

const MOST_WAITERS = 500;
const MOST_GROUPS = 50;

/** The scheduler's and the API server's own messages may name things in a namespace. */
const PUBLIC_REASONS = new Set([
  'InsufficientResources',
  'Fragmentation',
  'NoEligibleNode',
  'NeverFits',
]);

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
function grouped(rooms: NodeRoom[], keyOf: (room: NodeRoom) => unknown) {
  return [...Map.groupBy(rooms, room => JSON.stringify(keyOf(room)))]
    .sort(([a, inA], [b, inB]) => inB.length - inA.length || (a < b ? -1 : 1))
    .slice(0, MOST_GROUPS)
    .flatMap(([, members]) =>
      members[0] ? { members, taints: barringTaints(members[0].node) } : [],
    );
}

/** Machines of one type differ by a few kilobytes, which rounding hides. */
const shapeKey = ({ node, allocatable }: NodeRoom) => [
  barringTaints(node),
  [...allocatable]
    .filter(([, amount]) => amount > 0n)
    .map(([resource, amount]) => resource + formatAmount(resource, amount))
    .sort(),
];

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
  rooms: NodeRoom[],
  allNodes: readonly Node[],
): Pick<
  QueueSummary,
  'capacity' | 'used' | 'nodes' | 'taintedPools' | 'shapes'
> {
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
    taintedPools: grouped(tainted, ({ node }) => barringTaints(node)).map(
      ({ members, taints }) => ({
        taints,
        nodes: members.length,
        ...pool(members),
      }),
    ),
    shapes: grouped(rooms, shapeKey).map(({ members, taints }) => ({
      allocatable: toResourceList(smallestAllocatable(members)),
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

/** What `QueueStatus` says after a pass. */
export function summarizeQueue(
  snapshot: QueueSnapshot,
  plan: QueuePlan,
): QueueSummary {
  const { required, inForceSince } = snapshot.policy;
  return {
    ...summarizeRoom(plan.room.nodes, snapshot.nodes),
    counts: countByState(snapshot.wrappers),
    waiting: plan.line.length,
    queue: plan.line.slice(0, MOST_WAITERS).map(({ wrapper, waiting }, i) => ({
      uid: wrapper.uid,
      position: i + 1,
      reason: waiting.reason,
      message:
        PUBLIC_REASONS.has(waiting.reason) && !waiting.quota
          ? waiting.message
          : undefined,
    })),
    blocked:
      required && inForceSince === undefined
        ? POLICY_MISSING.message
        : undefined,
  };
}
