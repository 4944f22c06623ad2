import type { KubeObject } from '@mcad/core';
import type { AuditEvent } from '../cluster/AuditLog';
import { USERS } from '../controlPlane/users';
import { CONTROLLER_USER } from '../mcad/startController';
import { deletersByPlace, placeOf } from './deleters';
import {
  isStaying,
  nameOf,
  phaseOf,
  wrapperOfItem,
  type CheckedWrapper,
} from './objects';
import type { Invariant } from './Invariant';
import type { World } from './World';

const isForced = (object?: KubeObject) =>
  object?.kind === 'Pod' && object.metadata.deletionGracePeriodSeconds === 0;

function runningOwner(object: KubeObject, world: World) {
  const uid = (wrapperOfItem(object) ?? world.wrapperOf(object)?.metadata)?.uid;
  const wrapper = world.get<CheckedWrapper>(uid);
  const isRunning = phaseOf(wrapper) === 'Running';
  return isRunning && !wrapper?.status?.mcad?.inherited ? wrapper : undefined;
}

/** The controller records why an attempt is over before it deletes any of it. */
export function nothingRunningDeleted(audit: readonly AuditEvent[]): Invariant {
  const deleters = deletersByPlace(audit);
  return {
    onChange({ resource, before, after }, world) {
      if (!before || !isStaying(before) || isStaying(after)) return [];
      const wrapper = runningOwner(before, world);
      if (!wrapper || isForced(after)) return [];
      const { namespace, name } = before.metadata;
      const users = new Set(deleters.get(placeOf(resource, namespace, name)));
      // It only removes pods that another has deleted.
      users.delete(USERS.simulator);
      if (users.size > 1 || !users.has(CONTROLLER_USER)) return [];
      const message = `the controller deleted it while ${nameOf(wrapper)} was Running`;
      return [
        { rule: 'DeletedWhileRunning', subject: nameOf(before), message },
      ];
    },
  };
}
