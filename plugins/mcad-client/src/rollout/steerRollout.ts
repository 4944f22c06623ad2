import { hasTakenEffect, type RolloutAction } from '@mcad/core';
import {
  backoffDelay,
  whoAmI,
  type KubeClient,
  type ObjectRef,
} from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import { readLease } from '../queue/controllerState';
import { leaseNotices } from '../queue/notices';
import {
  actOnRollout,
  PACE,
  PATIENCE_MS,
  type RolloutActionOptions,
  type RolloutActionResult,
} from './actOnRollout';
import { findRollout } from './findRollout';

/** Undefined once the controller has acted. */
async function whyPending(
  client: KubeClient,
  { namespace, name, revision }: RolloutActionResult,
  action: RolloutAction,
  deadline: number,
) {
  if (leaseNotices(await readLease(client), Date.now()).length) {
    return 'the controller seems to be down: nothing changes until it is back';
  }
  for (let attempt = 0; attempt === 0 || Date.now() < deadline; attempt++) {
    // The request is stored, so a read that fails is no failure of the action.
    const stored = await findRollout(client, { namespace, name }).catch(
      () => undefined,
    );
    if (stored && hasTakenEffect(stored, action, revision)) return undefined;
    await sleep(backoffDelay(attempt, undefined, PACE));
  }
  return 'the controller has not acted on it yet';
}

/**
 * `actOnRollout` for a person. The author is the caller unless one is given, and the message says
 * that it is done only if the controller is there to do it.
 */
export async function steerRollout(
  client: KubeClient,
  ref: ObjectRef,
  action: RolloutAction,
  options: RolloutActionOptions = {},
): Promise<RolloutActionResult> {
  const author = options.author ?? (await whoAmI(client));
  const result = await actOnRollout(client, ref, action, {
    ...options,
    author,
  });
  if (!result.changed) return result;
  const deadline = Date.now() + (options.patienceMs ?? PATIENCE_MS);
  const cause = await whyPending(client, result, action, deadline);
  if (!cause) return result;
  const what = result.revision ? `revision ${result.revision}` : 'the roll-out';
  return {
    ...result,
    pending: true,
    message: `Asked to ${action} ${what}, but ${cause}`,
  };
}
