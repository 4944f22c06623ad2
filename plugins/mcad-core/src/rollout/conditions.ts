import { toTimestamp, trueCondition } from '../kube';
import type { RolloutCondition } from './api/statusSchemas';

/** Why something happened: a word for programs and a sentence for people. */
export interface Cause {
  reason: string;
  message: string;
}

/** The cause that a condition gives, if it is `True`. */
export function causeOf(
  conditions: readonly RolloutCondition[] | undefined,
  type: string,
): Cause | undefined {
  const found = trueCondition(conditions, type);
  return (
    found && { reason: found.reason || 'Unknown', message: found.message ?? '' }
  );
}

/** The list with this condition in the place of the one of its type. */
export function putCondition(
  conditions: readonly RolloutCondition[],
  condition: RolloutCondition,
): RolloutCondition[] {
  return conditions.some(({ type }) => type === condition.type)
    ? conditions.map(each => (each.type === condition.type ? condition : each))
    : [...conditions, condition];
}

/** Sets a condition. Its times move only when it changes. */
export function setCondition(
  conditions: readonly RolloutCondition[],
  wanted: Pick<RolloutCondition, 'type' | 'status' | 'reason' | 'message'>,
  now: number,
): RolloutCondition[] {
  const stored = conditions.find(({ type }) => type === wanted.type);
  const since = stored?.status === wanted.status ? stored : undefined;
  const isSame =
    since && since.reason === wanted.reason && since.message === wanted.message;
  if (isSame) return [...conditions];
  return putCondition(conditions, {
    ...wanted,
    lastTransitionTime: since?.lastTransitionTime ?? toTimestamp(now),
    lastUpdateTime: toTimestamp(now),
  });
}

/**
 * Sets conditions that hold when they have a cause, or are `true`. Each appears when it first
 * holds, and keeps its last text once it no longer does.
 */
export function setFlags(
  conditions: readonly RolloutCondition[],
  flags: Record<string, Partial<Cause> | boolean | undefined>,
  now: number,
): RolloutCondition[] {
  let result = [...conditions];
  for (const [type, flag] of Object.entries(flags)) {
    const text = flag === true ? {} : flag || trueCondition(result, type);
    if (!text) continue;
    const { reason, message }: Partial<Cause> = text;
    const status = flag ? 'True' : 'False';
    result = setCondition(result, { type, status, reason, message }, now);
  }
  return result;
}
