import { trueCondition } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import { CANARY_PAUSED, MANUALLY_PAUSED } from '../api/names';
import { explain } from '../conditions';
import { readRequests } from '../requests';
import { rolloutHistory } from './rolloutHistory';

/** A pause or a failure that a roll-out's owners should hear of. */
export interface RolloutIncident {
  what: 'paused' | 'failed';
  /** `update` is after its promotion. */
  stage: 'canary' | 'update';
  revision?: number;
  time: string;
  /** Whether a person asked for it. */
  isManual: boolean;
  /** With the revision and the reason. */
  message: string;
}

function pauseOf(daemonSet: ExtendedDaemonSet): RolloutIncident[] {
  const { canary, conditions } = daemonSet.status ?? {};
  const pause = trueCondition(conditions, CANARY_PAUSED);
  if (!canary || !pause?.lastTransitionTime) return [];
  const { reason = MANUALLY_PAUSED, lastTransitionTime: time } = pause;
  // The condition's message begins with the words that DataDog's clients know.
  const start = `(${reason}): `;
  const [, ...rest] = (pause.message ?? '').split(start);
  const cause = explain({ reason, message: rest.join(start) });
  const { revision } = canary;
  const isManual =
    reason === MANUALLY_PAUSED ||
    reason === readRequests(daemonSet).canaryPause?.reason;
  const message = `The canary of revision ${revision} is paused ${cause}`;
  return [
    { what: 'paused', stage: 'canary', revision, time, isManual, message },
  ];
}

/** The failures that a roll-out's history records, and the pause that it is in. */
export function rolloutIncidents(daemonSet: ExtendedDaemonSet) {
  const failures = rolloutHistory(daemonSet).flatMap(
    ({ number, failure }): RolloutIncident | [] => {
      if (!failure) return [];
      const subject = failure.promoted ? 'The update to' : 'The canary of';
      return {
        what: 'failed',
        stage: failure.promoted ? 'update' : 'canary',
        revision: number,
        time: failure.time,
        isManual: failure.reason === 'Manually failed',
        message: `${subject} revision ${number} failed ${explain(failure)}`,
      };
    },
  );
  return [...failures, ...pauseOf(daemonSet)];
}
