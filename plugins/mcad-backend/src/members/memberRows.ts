import {
  MEMBER_ACTION_NAMES,
  type MemberActionName,
  type MemberRow,
} from '@mcad/common';
import { viewMembers } from '@mcad/core';
import type { Grant } from '../access/Grant';
import type { Cluster } from '../clusters/Cluster';
import { clusterObstacle, offer } from '../http/offers';

/** A hub's members with what this caller may do to each. Undefined for any other cluster. */
export function memberRows(
  cluster: Cluster,
  grants: Record<MemberActionName, Grant>,
): MemberRow[] | undefined {
  const queue = cluster.link?.queue;
  const published = queue?.summary?.members;
  if (!published) return undefined;
  const objects = queue.members?.synced ? queue.members.list() : undefined;
  const away = clusterObstacle(cluster, 'queue');
  return viewMembers(objects ?? published).map(
    ({ actions, namespaces, ...view }) => ({
      ...view,
      actions: MEMBER_ACTION_NAMES.map(action =>
        offer(
          action,
          grants[action].access({ cluster: cluster.name }),
          away ?? actions[action].reason,
        ),
      ),
    }),
  );
}
