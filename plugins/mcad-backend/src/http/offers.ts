import type { PortalAccess, ActionOffer } from '@mcad/common';
import { WatchedCluster, type Feature } from '../clusters/WatchedCluster';

/** The state of each button. Of the reasons against one, the caller's rights come first, and then the cluster's state. */
export function offersOf<Name extends string>(
  actions: readonly Name[],
  { cluster, feature }: { cluster: WatchedCluster; feature: Feature },
  accessTo: (action: Name) => PortalAccess,
  obstacleTo: (action: Name) => string | undefined,
): ActionOffer<Name>[] {
  const away =
    cluster.healthOf(feature).state === 'Unreachable'
      ? `The cluster ${cluster.name} cannot be reached.`
      : cluster.whyReadOnly;
  return actions.map(action => {
    const { allowed, reason } = accessTo(action);
    const obstacle = away ?? obstacleTo(action);
    return { action, applies: !obstacle, allowed, reason: reason ?? obstacle };
  });
}
