import { createPermission } from '@backstage/plugin-permission-common';
import type { RolloutActionName, WrapperActionName } from './contract/actions';
import type { PortalMemberAction } from './contract/members';

/** The id of both plugins. The API is under `/api/mcad`. */
export const MCAD_PLUGIN_ID = 'mcad';

/** The resource type of every permission: a cluster, or a namespace in one. */
export const MCAD_RESOURCE_TYPE = 'mcad-scope';

function permission(name: string, action: 'read' | 'update' | 'delete') {
  return createPermission({
    name: `mcad.${name}`,
    attributes: { action },
    resourceType: MCAD_RESOURCE_TYPE,
  });
}

/** Any of mcad's permissions. */
export type McadPermission = ReturnType<typeof permission>;

/** To see a cluster's health, capacity, quota trees and map of GPUs, and a hub's members. */
export const clusterReadPermission = permission('cluster.read', 'read');
/** To list and open wrappers, with their pods and Events. */
export const wrapperReadPermission = permission('wrapper.read', 'read');
/** To read the logs of a wrapper's pods, also those that were kept. */
export const wrapperLogsPermission = permission('wrapper.logs', 'read');
/** To read the redacted manifests of a wrapper that one may open. */
export const wrapperContentsPermission = permission('wrapper.contents', 'read');
/** To list and open roll-outs, with their nodes and history. For a whole cluster, it also puts the names of nodes on the map. */
export const rolloutReadPermission = permission('rollout.read', 'read');
/** To read and compare the redacted templates of a roll-out that one may open. */
export const rolloutContentsPermission = permission('rollout.contents', 'read');
/** To read the logs of a roll-out's pods, also those that were kept. */
export const rolloutLogsPermission = permission('rollout.logs', 'read');

/** The permission for each action on a wrapper. */
export const wrapperActionPermissions: Record<
  WrapperActionName,
  McadPermission
> = {
  hold: permission('wrapper.hold', 'update'),
  release: permission('wrapper.release', 'update'),
  priority: permission('wrapper.priority', 'update'),
  requeue: permission('wrapper.requeue', 'update'),
  delete: permission('wrapper.delete', 'delete'),
};

/** The permission for each action on a roll-out. */
export const rolloutActionPermissions: Record<
  RolloutActionName,
  McadPermission
> = {
  pause: permission('rollout.pause', 'update'),
  resume: permission('rollout.resume', 'update'),
  advance: permission('rollout.advance', 'update'),
  promote: permission('rollout.promote', 'update'),
  fail: permission('rollout.fail', 'update'),
  retry: permission('rollout.retry', 'update'),
  undo: permission('rollout.undo', 'update'),
  restart: permission('rollout.restart', 'update'),
};

/** The permission for each action on a hub's member. It has to hold for the whole hub. */
export const memberActionPermissions: Record<
  PortalMemberAction,
  McadPermission
> = {
  cordon: permission('member.cordon', 'update'),
  uncordon: permission('member.uncordon', 'update'),
  evacuate: permission('member.evacuate', 'update'),
};

/** Every permission of the plugin. */
export const mcadPermissions: McadPermission[] = [
  clusterReadPermission,
  wrapperReadPermission,
  wrapperLogsPermission,
  wrapperContentsPermission,
  rolloutReadPermission,
  rolloutContentsPermission,
  rolloutLogsPermission,
  ...Object.values(wrapperActionPermissions),
  ...Object.values(rolloutActionPermissions),
  ...Object.values(memberActionPermissions),
];
