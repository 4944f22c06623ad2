// Whether running work is what keeps a wrapper waiting, and which priority would move that work.
import type { Waiting } from '../appwrapper/api';
import { isEvictable } from '../appwrapper/lifecycle/standing';
import { totalRequests, type Wrapper } from '../appwrapper/model';
import { viewWrapper, type WrapperView } from '../views/wrapper/wrapperView';
import { parseQuantity, type Node } from '../kube';
import { addResources, readResources } from '../placement';
import type { QueueSummary } from '../queuestatus/api';
import { fits, NodeTable } from '../scheduler';
import { toPodSets } from '../workloads/demand';
import { capacityOf } from '../workloads/nodeCapacity';
import {
  capacityOfShape,
  standInFor,
  withoutPicks,
  type Shape,
} from './sketchNodes';

const isUnused = (shape: Shape, resource: string) =>
  (readResources(shape.free).get(resource) ?? 0n) ===
  (capacityOfShape(shape).get(resource) ?? 0n) * BigInt(shape.nodes);

function fitsWhenEmpty(nodes: readonly Node[], podSets: Wrapper['podSets']) {
  const table = new NodeTable();
  for (const node of nodes) table.setNode(node.metadata.name, capacityOf(node));
  return fits(table, toPodSets(podSets));
}

/** True only where it is sure that the nodes that it may use could not hold it even if empty. */
export function lacksNodes(
  { podSets }: Wrapper,
  { reason, shortfalls = [] }: Partial<Waiting>,
  { nodes, summary }: { nodes?: readonly Node[]; summary?: QueueSummary },
): boolean {
  if (reason !== 'InsufficientResources' && reason !== 'Fragmentation')
    return false;
  if (nodes) return !fitsWhenEmpty(nodes, podSets);
  if (!summary) return false;
  const { shapes } = summary;
  const standIns = shapes.flatMap((shape, kind) =>
    Array.from({ length: shape.nodes }, (_, index) =>
      standInFor(shape, `${kind}-${index}`),
    ),
  );
  if (standIns.length < summary.nodes.open + summary.nodes.tainted)
    return false;
  const nobodyHoldsIt =
    reason === 'InsufficientResources' &&
    shortfalls.some(({ resource }) => shapes.every(s => isUnused(s, resource)));
  return nobodyHoldsIt || !fitsWhenEmpty(standIns, podSets.map(withoutPicks));
}

/** The least priority that outranks enough of these admitted wrappers, of those under its own quota. */
export function outrankingPriority(
  wrapper: Wrapper,
  { quota = {} }: WrapperView,
  { reason, shortfalls = [] }: Partial<Waiting>,
  admitted: readonly Wrapper[],
): number | undefined {
  const peers = admitted
    .filter(isEvictable)
    .filter(({ record }) =>
      Object.entries(quota).every(
        ([tree, leaf]) => record.quota?.[tree] === leaf,
      ),
    )
    .map(({ object, podSets }) => ({
      above: viewWrapper(object).effectivePriority + 1,
      holds: totalRequests(podSets),
    }))
    .sort((a, b) => a.above - b.above);
  // Sums do not tell which of them is on the node that it needs.
  if (reason === 'Fragmentation') return peers.at(-1)?.above;
  const needs = totalRequests(wrapper.podSets);
  const freed = new Map<string, bigint>();
  for (const { above, holds } of peers) {
    addResources(freed, holds);
    const isEnough = shortfalls.every(
      ({ resource, available }) =>
        (freed.get(resource) ?? 0n) + (parseQuantity(available) ?? 0n) >=
        (needs.get(resource) ?? 0n),
    );
    if (isEnough) return above;
  }
  return undefined;
}
