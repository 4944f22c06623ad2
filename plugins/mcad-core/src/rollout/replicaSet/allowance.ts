import { trueCondition } from '../../kube';
import type { RevisionStatus, RolloutCondition } from '../api/statusSchemas';
import { resolveCount, type RolloutStrategy } from '../strategy';

/** How many pods a revision may create, and replace, per period. */
export interface Pace {
  limit: number;
  /** When the limit next grows. */
  growsAt?: number;
}

/** The active revision's pace, which grows in steps from when it became `Active`. */
export function slowStartPace(
  { slowStart, maxCreations }: RolloutStrategy,
  revision: { conditions: RolloutCondition[]; nodes: number },
  now: number,
): Pace {
  const active = trueCondition(revision.conditions, 'Active');
  const origin = Date.parse(active?.lastTransitionTime ?? '') || now;
  const steps = 1 + Math.floor(Math.max(0, now - origin) / slowStart.interval);
  const limit = steps * resolveCount(slowStart.increase, revision.nodes);
  if (limit >= maxCreations) return { limit: maxCreations };
  const growsAt = origin + steps * slowStart.interval;
  return { limit, growsAt: active && growsAt };
}

/** What is used of the period that is running, or a new period. */
export function currentPeriod(
  stored: RevisionStatus['allowance'],
  length: number,
  now: number,
): NonNullable<RevisionStatus['allowance']> {
  // One that starts far ahead was written by a leader with a wrong clock.
  const isRunning = stored && Math.abs(now - Date.parse(stored.since)) < length;
  const since = new Date(now).toISOString();
  return isRunning ? stored : { since, created: 0, deleted: 0 };
}
