import { isNodeTrouble, type Node } from '../../kube';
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

/** Why a node may evict or break any pod, though it is ready. */
export interface Sickness {
  /** The type of the condition, such as `DiskPressure`. */
  cause: string;
  /** Empty if the node does not say. */
  since: string;
}

/** The sickness that a node has had longest. */
export function sicknessOf({ status }: Node): Sickness | undefined {
  const found = (status?.conditions ?? [])
    .filter(each => each.status === 'True' && SICKNESSES.has(each.type))
    .map(each => ({ cause: each.type, since: each.lastTransitionTime ?? '' }));
  return orderBy(found, ({ since, cause }) => [since, cause])[0];
}

/** When a node last became ready or got over a sickness. A pod's wait before then was not its own doing. */
export function recoveredAt({ status }: Node): number {
  const times = (status?.conditions ?? [])
    .filter(({ type }) => type === 'Ready' || SICKNESSES.has(type))
    .filter(each => !isNodeTrouble(each))
    .map(each => Date.parse(each.lastTransitionTime ?? '') || 0);
  return Math.max(0, ...times);
}

/** `n1`, or `n1 (DiskPressure)`. */
export function nameWithSickness(node: Node): string {
  const { name } = node.metadata;
  const sickness = sicknessOf(node);
  return sickness ? `${name} (${sickness.cause})` : name;
}
