import {
  memoizeByObject,
  sharedAnswers,
  type Node,
  type Pod,
} from '../../kube';
import {
  addResources,
  holderOf,
  isNodeReady,
  podRequests,
  raiseResources,
  readResources,
  type Resources,
} from '../../placement';
import type { AgentRoom, NodeWithAgents } from './AgentRoom';

/** In a hub's memory only: the member that a node belongs to, and that a pod set is pinned to. */
export const MEMBER_LABEL = 'mcad.dev/hub member';

/** One node's room. It outlives the node while pods are bound to its name. */
export interface NodeRoom {
  name: string;
  node?: Node;
  allocatable: Resources;
  /** What jobs could have of it if none ran: the rest is its agents'. */
  forJobs: Resources;
  agents: AgentRoom;
  /** Below zero where more is promised than there is. It is replaced, and never changed. */
  free: Resources;
}

/** Some pods of one size on one node. */
export interface Share {
  room: NodeRoom;
  requests: Resources;
  count: number;
}

/** The pods of one job are alike. */
const requestsBySize = sharedAnswers<Resources>();

export const requestsOfPod = memoizeByObject(({ spec }: Pod) => {
  const size = JSON.stringify([
    spec.containers.map(({ resources }) => resources),
    spec.initContainers?.map(each => [each.resources, each.restartPolicy]),
    spec.resources,
    spec.overhead,
  ]);
  return requestsBySize(size, () => podRequests(spec));
});
export const allocatableOf = memoizeByObject((node: Node) =>
  readResources(node.status?.allocatable),
);

/** What a node can allocate, less what its agents always need. */
export const roomForJobs = memoizeByObject((node: NodeWithAgents): Resources =>
  node.agents
    ? raiseResources(
        new Map(),
        addResources(new Map(allocatableOf(node)), node.agents.lasting, -1),
      )
    : allocatableOf(node),
);

/** Whether a node takes new pods at all. */
export function isUsable(node: Node): boolean {
  return (
    isNodeReady(node) &&
    !node.spec?.unschedulable &&
    holderOf(node) === undefined
  );
}

/** How many more pods of one size a node has room for. */
export function slotsFor(free: Resources, requests: Resources): number {
  let slots = Infinity;
  for (const [resource, amount] of requests) {
    if (amount <= 0n) continue;
    const available = free.get(resource) ?? 0n;
    if (available < amount) return 0;
    slots = Math.min(slots, Number(available / amount));
  }
  return slots;
}

/** kube-scheduler's default score looks at CPU and memory. The rest only breaks ties. */
export function emptiness(room: NodeRoom, requests: Resources): number {
  const share = (resource: string) =>
    Number(room.free.get(resource) ?? 0n) /
    Number(room.allocatable.get(resource) || 1n);
  let score = share('cpu') + share('memory');
  for (const resource of requests.keys()) score += share(resource) / 1000;
  return score;
}

export const byName = (a: NodeRoom, b: NodeRoom) => (a.name < b.name ? -1 : 1);

export const podsIn = (shares: readonly Share[]) =>
  shares.reduce((sum, { count }) => sum + count, 0);
