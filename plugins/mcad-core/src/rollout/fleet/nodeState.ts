import {
  isNodeTrouble,
  memoizeByObject,
  sameJson,
  type Node,
} from '../../kube';
import { NODE_RESOURCES_PREFIX } from '../api/names';
import { orderBy } from '../ordering';

const DOWN_TAINTS = new Set([
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/unreachable',
]);

/** `False` comes from a kubelet that still answers, `Unknown` from one that does not. */
export function nodeReadiness({ status }: Node): string {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return ready?.status ?? 'True';
}

/** Whether a node is not ready, or still has the taint for that. */
export function isNodeDown(node: Node): boolean {
  return (
    nodeReadiness(node) !== 'True' ||
    Boolean(node.spec?.taints?.some(({ key }) => DOWN_TAINTS.has(key)))
  );
}

/** The kubelet's and node-problem-detector's. Other conditions may be True on a healthy node. */
const SICKNESSES = new Set([
  'DiskPressure',
  'MemoryPressure',
  'PIDPressure',
  'NetworkUnavailable',
  'KernelDeadlock',
  'ReadonlyFilesystem',
]);

/** The condition, such as `DiskPressure`, that has longest let a ready node evict or break any pod. */
export const sicknessOf = memoizeByObject(({ status }: Node) => {
  const found = (status?.conditions ?? [])
    .filter(each => each.status === 'True' && SICKNESSES.has(each.type))
    .map(each => ({ cause: each.type, since: each.lastTransitionTime ?? '' }));
  return orderBy(found, ({ since, cause }) => [since, cause]).at(0);
});

/** When a node last became ready or got over a sickness. A pod's wait before then was not its own doing. */
export function recoveredAt({ status }: Node): number {
  const times = (status?.conditions ?? [])
    .filter(({ type }) => type === 'Ready' || SICKNESSES.has(type))
    .filter(each => !isNodeTrouble(each))
    .map(each => Date.parse(each.lastTransitionTime ?? '') || 0);
  return Math.max(0, ...times);
}

function whatMatters(node: Node) {
  const { uid, labels, annotations = {} } = node.metadata;
  const resources = Object.entries(annotations).filter(([key]) =>
    key.startsWith(NODE_RESOURCES_PREFIX),
  );
  return {
    uid,
    labels,
    resources: Object.fromEntries(resources),
    taints: node.spec?.taints,
    readiness: nodeReadiness(node),
    sickness: sicknessOf(node),
  };
}

/** Whether a node's arrival, change or departure could change a decision. A heartbeat cannot. */
export function nodeChangeAffectsRollouts(
  before: Node | undefined,
  after: Node | undefined,
): boolean {
  return (
    !before || !after || !sameJson(whatMatters(before), whatMatters(after))
  );
}
