import { NotAllowedError } from '@backstage/errors';
import {
  steerRollout,
  isApiError,
  restartRollout,
  undoRollout,
  type KubeClient,
  type RolloutActionOptions,
} from '@mcad/client';
import type { ObjectAddress, RolloutActionName } from '@mcad/common';

/** Takes an action with the portal's own account. */
export function takeAction(
  client: KubeClient,
  at: ObjectAddress,
  action: RolloutActionName,
  options: RolloutActionOptions,
) {
  if (action !== 'undo' && action !== 'restart') {
    return steerRollout(client, at, action, options);
  }
  const change = action === 'undo' ? undoRollout : restartRollout;
  return change(client, at, options).catch(async error => {
    // Whoever may write a template may run any pod, so the portal's role leaves that to an admin.
    if (!isApiError(error, 'Forbidden') || !error.denial) throw error;
    const pods = { group: '', resource: 'pods', namespace: at.namespace };
    if (await client.can({ ...pods, verb: 'create' })) throw error;
    throw new NotAllowedError(
      `This changes the template, which the portal's own account may do only where an admin has let it create pods. Ask for that in the namespace ${at.namespace}, or run: kubectl mcad canary ${action} ${at.name} -n ${at.namespace}`,
    );
  });
}
