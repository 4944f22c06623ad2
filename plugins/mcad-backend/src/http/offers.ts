import type { Access, ActionOffer } from '@mcad/common';
import type { Cluster, Half } from '../clusters/Cluster';

/** A button's state. When there are two reasons against it, the caller's rights come first. */
export function offer<Name extends string>(
  action: Name,
  access: Access,
  obstacle: string | undefined,
): ActionOffer<Name> {
  return {
    action,
    applies: !obstacle,
    allowed: access.allowed,
    reason: access.reason ?? obstacle,
  };
}

/** Why no action can be taken in a cluster now, if that is so. */
export function clusterObstacle(
  cluster: Cluster,
  half: Half,
): string | undefined {
  return cluster.healthOf(half).state === 'Unreachable'
    ? `The cluster ${cluster.name} cannot be reached.`
    : cluster.whyReadOnly;
}
