import type { Node } from '../../kube';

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
