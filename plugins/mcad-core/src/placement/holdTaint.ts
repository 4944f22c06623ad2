import { digest, type Node, type Taint } from '../kube';

/**
 * Taint that mcad sets on a node: `NAMESPACE.NAME:NoSchedule` while that roll-out keeps it free
 * of new work. An autoscaler does not copy this prefix to new nodes.
 */
export const HOLD_TAINT =
  'status-taint.cluster-autoscaler.kubernetes.io/mcad-rollout';

/** The taint for a roll-out's `namespace/name`. Its value must be that of a label. */
export function holdTaint(rollout: string): Taint {
  const value = rollout
    .replace('/', '.')
    .slice(0, 63)
    .replace(/[-.]+$/, '');
  return { key: HOLD_TAINT, value, effect: 'NoSchedule' };
}

/** `namespace/name` of the roll-out that holds a node, cut to 63 characters. */
export function holdingRolloutOf(node: Node): string | undefined {
  const taint = node.spec?.taints?.find(({ key }) => key === HOLD_TAINT);
  return taint && (taint.value ?? '').replace('.', '/');
}

/** Stands for a roll-out's `namespace/name` where other teams can read. It is the same for `holdingRolloutOf`. */
export function rolloutDigest(rollout: string): string {
  return digest(holdTaint(rollout).value ?? '').toString(16);
}
