import {
  MEMBER_ACTION_NAMES,
  type MemberRow,
  type PortalMemberAction,
} from '@mcad/common';
import { viewMembers } from '@mcad/core';
import type { Grant } from '../access/Grant';
import type { WatchedCluster } from '../clusters/WatchedCluster';
import { offersOf } from '../http/offers';

/** A hub's members with what this caller may do to each. Undefined for any other cluster. */
export function memberRows(
  cluster: WatchedCluster,
  grants: Record<PortalMemberAction, Grant>,
): MemberRow[] | undefined {
  const queue = cluster.link?.queue;
  const published = queue?.summary?.members;
  if (!published) return undefined;
  const objects = queue.members?.synced ? queue.members.list() : undefined;

  return viewMembers(objects ?? published).map(
    ({ actions, namespaces, ...view }) => ({
      ...view,
      evacuationRisk: actions.evacuate.warning,
      actions: offersOf(
        MEMBER_ACTION_NAMES,
        { cluster, feature: 'queue' },
        action => grants[action].access({ cluster: cluster.name }),
        action => actions[action].reason,
      ),
    }),
  );
}
