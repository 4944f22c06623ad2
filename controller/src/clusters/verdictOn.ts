// Puts what a link has found out into a member's state, and into words that say what to mend.
import { isApiError } from '@mcad/kube';
import type { MemberHealth } from '@mcad/core';
import type { MemberLink } from './MemberLink';

export type HealthVerdict = Pick<MemberHealth, 'state' | 'message'> & {
  /** When the fault began, where that was before now. */
  since?: number;
};

const LONGEST_CAUSE = 400;

export const invalid = (message: string): HealthVerdict => ({
  state: 'Invalid',
  message,
});

function afterError(error: Error): HealthVerdict {
  const cause = error.message.slice(0, LONGEST_CAUSE).toWellFormed();
  if (isApiError(error, 'Unauthorized')) {
    return invalid(`It does not accept the credentials: ${cause}`);
  }
  if (isApiError(error, 'Forbidden')) {
    return invalid(`The hub's account there lacks a right: ${cause}`);
  }
  return isApiError(error, 'NotFound')
    ? invalid('It does not serve AppWrappers: install mcad there.')
    : { state: 'Unreachable', message: `The last request failed: ${cause}` };
}

/** Undefined while it is too early to say. */
export function verdictOn(
  { finding, outage, isCurrent }: MemberLink,
  hubId: string,
  elderTwin: string | undefined,
): HealthVerdict | undefined {
  if (finding?.clusterId === hubId) {
    return invalid('It is the hub itself, which runs no work.');
  }
  if (elderTwin) {
    return invalid(`It is the same cluster as the member "${elderTwin}".`);
  }
  if (outage) return { ...afterError(outage.error), since: outage.since };
  if (!finding || !isCurrent) return undefined;
  if (finding.isHub) {
    return invalid('It is a hub too: its controller has --dispatcher.');
  }
  return finding.hasController
    ? { state: 'Ready' }
    : {
        state: 'NoController',
        message: 'Its mcad controller is not running, so it gets no new work.',
      };
}
