// Stand-ins for the nodes that a person may not list, drawn from the shapes in QueueStatus.
import { withRules, type ItemPodSet, type Wrapper } from '../appwrapper/model';
import {
  isAccelerator,
  memoizeByObject,
  ONE,
  requiredTerms,
  type NodeSelectorTerm,
  type Taint,
} from '../kube';
import {
  addResources,
  plannedName,
  readResources,
  type FlavorCatalog,
  type NodeRules,
  type Resources,
} from '../placement';
import type { QueueSummary } from '../queuestatus/api';
import { NODE_HEALTH_LABEL } from '../appwrapper/model/nodeHealth';
import { fromRanges } from '../queuestatus/bookedSchema';
import type { NodeBooking, NodeCapacity } from '../scheduler';
import { capacityOf, type NodeWithAgents } from '../workloads/nodeCapacity';

export type Shape = QueueSummary['shapes'][number];

/** The labels of a stand-in. No real node can have such a key. */
const PRODUCT = '(product)';
const FLAVOR = '(flavor)';

/** Gives each stand-in the flavor of its shape. */
export const sketchFlavors = ({
  flavors = [],
}: QueueSummary): FlavorCatalog => ({
  label: PRODUCT,
  declared: flavors
    .filter(({ declared }) => declared)
    .map(({ name, tolerations, maxNodes }) => ({
      name,
      nodeLabels: { [FLAVOR]: name },
      tolerations,
      autoscaled:
        maxNodes === undefined
          ? undefined
          : { maxNodes, node: { allocatable: {} } },
    })),
});

function readTaint(text: string): Taint {
  const [, key = '', value, effect = ''] =
    /^([^=:]*)(?:=(.*))?:(\w+)$/.exec(text) ?? [];
  return { key, value, effect } as Taint;
}

/** What the node with this index has free, when `nodes` share `total` and the first has `most`. */
function shareOf(
  { total, most, nodes }: { total: bigint; most: bigint; nodes: number },
  index: number,
  isPacked: boolean,
): bigint {
  const within = (amount: bigint, top: bigint) => {
    if (amount < 0n) return 0n;
    return amount > top ? top : amount;
  };
  if (index === 0) return most;
  if (isPacked) return within(total - most * BigInt(index), most);
  // In whole units, because no node has a third of a GPU free.
  const others = BigInt(nodes - 1);
  const even = ((total - most) / others / ONE) * ONE;
  const rest = total - most - even * others;
  return within(even + within(rest - ONE * BigInt(index - 1), ONE), most);
}

/** What jobs can have of one node of a shape. */
export const capacityOfShape = ({ allocatable, agents }: Shape): Resources =>
  addResources(readResources(allocatable), readResources(agents), -1);

export function standInFor(shape: Shape, name: string): NodeWithAgents {
  const lasting = readResources(shape.agents);
  return {
    agents: shape.agents && {
      lasting,
      byAgent: new Map([['agents', lasting]]),
    },
    metadata: {
      ...{ name, uid: name, resourceVersion: '', creationTimestamp: '' },
      labels: {
        ...(shape.product !== undefined && { [PRODUCT]: shape.product }),
        ...(shape.flavor && { [FLAVOR]: shape.flavor }),
      },
    },
    spec: { taints: shape.taints.map(readTaint) },
    status: {
      allocatable: shape.allocatable,
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  };
}

const standInName = ({ planned }: Shape, kind: number, index: number) =>
  planned ? plannedName(`${kind}-${index}`) : `${kind}-${index}`;

/** Each booking, on the stand-ins that are as free as its nodes. */
export function sketchBookings({
  bookings = [],
  shapes,
}: QueueSummary): NodeBooking[] {
  return bookings.map(({ name, start, end, ranks = [], ...rest }) => ({
    ...{ id: name, name },
    nodes: {
      names: shapes.flatMap((shape, kind) =>
        fromRanges(ranks[kind] ?? '').map(index =>
          standInName(shape, kind, index),
        ),
      ),
    },
    start: Date.parse(start),
    end: Date.parse(end),
    leaves: rest.for ?? [],
  }));
}

/** A shape has only the sum and the most that is free. Nodes with accelerators are taken to be packed, and others to be used evenly. */
export function sketchNodes(shapes: Shape[]): NodeCapacity[] {
  return shapes.flatMap((shape, kind) => {
    const [free, mostFree] = [shape.free, shape.mostFree].map(readResources);
    const isPacked = Object.keys(shape.allocatable).some(isAccelerator);
    return Array.from({ length: shape.nodes }, (_, index) => {
      const shares = [...(mostFree ?? [])].map(([resource, most]) => {
        const total = free?.get(resource) ?? 0n;
        return [
          resource,
          shareOf({ total, most, nodes: shape.nodes }, index, isPacked),
        ] as const;
      });
      return {
        ...capacityOf(standInFor(shape, standInName(shape, kind, index))),
        available: new Map(shares),
      };
    });
  });
}

const requiring = (nodeSelectorTerms?: NodeSelectorTerm[]) =>
  nodeSelectorTerms && {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
    },
  };

/** The same pods, with the label of flavors by the key that it has on a stand-in. */
export function inPublicTerms(
  set: ItemPodSet,
  { settings }: QueueSummary,
): ItemPodSet {
  const keyOf = (key: string) =>
    key === settings?.flavorLabel ? PRODUCT : key;
  const rules = set.rules.map(each => ({
    ...each,
    nodeSelector: Object.fromEntries(
      Object.entries(each.nodeSelector ?? {}).map(([key, value]) => [
        keyOf(key),
        value,
      ]),
    ),
    affinity: requiring(
      requiredTerms(each)?.map(term => ({
        ...term,
        matchExpressions: term.matchExpressions?.map(one => ({
          ...one,
          key: keyOf(one.key),
        })),
      })),
    ),
  }));
  return { ...set, ...withRules(rules) };
}

const isPublic = ({ key }: { key: string }) => key === PRODUCT;

/** The queue adds this rule, so its author would not know it as a selector. */
const isOfHealth = ({ key }: { key: string }) => key === NODE_HEALTH_LABEL;

export const avoidsUnhealthy = ({ rules }: ItemPodSet) =>
  rules.some(each =>
    requiredTerms(each)?.some(term => term.matchExpressions?.some(isOfHealth)),
  );

/** Whether it takes more of the labels or names of nodes than is public to tell where these pods may go. */
export const picksNodes = ({ rules }: ItemPodSet) =>
  rules.some(
    each =>
      each.nodeName ||
      each.volumes ||
      Object.keys(each.nodeSelector ?? {}).some(key => key !== PRODUCT) ||
      requiredTerms(each)?.some(
        ({ matchExpressions = [], matchFields = [] }) =>
          matchFields.length > 0 ||
          matchExpressions.length === 0 ||
          !matchExpressions.every(one => isPublic(one) || isOfHealth(one)),
      ),
  );

/** They allow every node that the whole rules do. */
function publicPart(rules: NodeRules): NodeRules {
  const product = rules.nodeSelector?.[PRODUCT];
  const terms = requiredTerms(rules)?.map(({ matchExpressions = [] }) => ({
    matchExpressions: matchExpressions.filter(isPublic),
  }));
  const isOpen = terms?.some(term => term.matchExpressions.length === 0);
  return {
    tolerations: rules.tolerations,
    nodeSelector: product === undefined ? undefined : { [PRODUCT]: product },
    affinity: isOpen ? undefined : requiring(terms),
  };
}

const publicRules = memoizeByObject((rules: ItemPodSet['rules']) =>
  withRules(rules.map(publicPart)),
);

/** The same pods with only the rules that a stand-in can be judged by. */
export function withoutPicks(set: ItemPodSet): ItemPodSet {
  const wishes = set.wishes && { flavors: set.wishes.flavors };
  return { ...set, ...publicRules(set.rules), wishes };
}

/** The same for all of a wrapper. */
export function sketchWrapper(
  wrapper: Wrapper,
  summary: QueueSummary,
): Wrapper {
  const sketch = memoizeByObject((sets: ItemPodSet[]) =>
    sets.map(set => withoutPicks(inPublicTerms(set, summary))),
  );
  const items = wrapper.items.map(item => ({
    ...item,
    podSets: sketch(item.podSets),
    inferred: sketch(item.inferred),
  }));
  return {
    ...wrapper,
    wishes: wrapper.wishes && { flavors: wrapper.wishes.flavors },
    items,
    podSets: items.flatMap(item => item.podSets),
    inferred: items.flatMap(item => item.inferred),
  };
}
