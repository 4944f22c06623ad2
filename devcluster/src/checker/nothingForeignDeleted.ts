import type { KubeObject } from '@mcad/core';
import type { AuditEvent } from '../cluster/AuditLog';
import { CONTROLLER_USER } from '../mcad/startController';
import { deletersByPlace, placeOf } from './deleters';
import {
  isStaying,
  nameOf,
  ownerOf,
  REVISION,
  ROLLOUT,
  WRAPPER,
} from './objects';
import type { Invariant } from './Invariant';
import type { World } from './World';

/** A roll-out may replace the pods of the native DaemonSet that its annotation names. */
function isInherited(object: KubeObject, world: World): boolean {
  const native = ownerOf(object, 'DaemonSet');
  return (
    native !== undefined &&
    world
      .list('extendeddaemonsets')
      .some(
        ({ metadata: { namespace, annotations } }) =>
          namespace === object.metadata.namespace &&
          annotations?.['extendeddaemonset.datadoghq.com/old-daemonset'] ===
            native.name,
      )
  );
}

const isOurs = (object: KubeObject, world: World) =>
  ownerOf(object, WRAPPER, ROLLOUT, REVISION) !== undefined ||
  (object.kind === 'Pod' && world.wrapperOf(object) !== undefined) ||
  isInherited(object, world);

/**
 * etcd says which object was deleted, and the audit log who deleted under that name. A foreign
 * one is the controller's doing, unless the name was also ours once and another deleted there too.
 */
export function nothingForeignDeleted(audit: readonly AuditEvent[]): Invariant {
  const deleters = deletersByPlace(audit);
  const heldByUs = new Set<string>();
  const deleted: { place: string; subject: string; revision: number }[] = [];
  return {
    onChange({ resource, before, after, revision }, world) {
      if (!before || !isStaying(before) || isStaying(after)) return [];
      const { namespace, name } = before.metadata;
      const place = placeOf(resource, namespace, name);
      if (isOurs(before, world)) heldByUs.add(place);
      else deleted.push({ place, subject: nameOf(before), revision });
      return [];
    },
    atEnd: () =>
      deleted.flatMap(({ place, ...where }) => {
        const users = deleters.get(place) ?? new Set();
        const isExplained = users.size > 1 && heldByUs.has(place);
        if (!users.has(CONTROLLER_USER) || isExplained) return [];
        const message =
          'the controller deleted it, and no wrapper or roll-out owned it';
        return [{ rule: 'ForeignDeleted', message, ...where }];
      }),
  };
}
