import { toTimestamp, trueCondition } from '../kube';
import type { ReplicaSet } from './api/kinds';
import { CANARY_FAILED, CANARY_PAUSED } from './api/names';
import type { RolloutConditionType } from './api/reasonGuide';
import type { RevisionRecord, RolloutCondition } from './api/statusSchemas';

/** Why something happened: a word for programs and a sentence for people. */
export interface RolloutCause {
  reason: string;
  message: string;
}

/** The cause that a condition gives, if it is `True`. */
export function causeOf(
  conditions: readonly RolloutCondition[] | undefined,
  type: string,
): RolloutCause | undefined {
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
  conditions: readonly RolloutCondition[] | undefined,
  flags: Partial<Record<RolloutConditionType, Partial<RolloutCause> | boolean>>,
  now: number,
): RolloutCondition[] {
  let result = [...(conditions ?? [])];
  for (const [type, flag] of Object.entries(flags)) {
    const text = flag === true ? {} : flag || trueCondition(result, type);
    if (!text) continue;
    const { reason, message }: Partial<RolloutCause> = text;
    const status = flag ? 'True' : 'False';
    result = setCondition(result, { type, status, reason, message }, now);
  }
  return result;
}

const ABOUT_ONE_CANARY = new Set([
  'Canary',
  CANARY_PAUSED,
  CANARY_FAILED,
  'PodRestarting',
  'PodCannotStart',
]);

/**
 * A replica set's conditions, less those of its earlier canaries. DataDog's controller and its
 * `canary fail` do not say which canary they mean, so theirs are told apart by time.
 */
export function conditionsFor(
  { status }: ReplicaSet,
  revision: RevisionRecord,
): RolloutCondition[] {
  const { conditions = [], canaryRevision } = status ?? {};
  const isAboutIt = ({ lastTransitionTime }: RolloutCondition) =>
    canaryRevision === undefined
      ? (lastTransitionTime ?? revision.startedAt) >= revision.startedAt
      : canaryRevision === revision.number;
  return conditions.filter(
    each => !ABOUT_ONE_CANARY.has(each.type) || isAboutIt(each),
  );
}

/** Notes that something happened just now, in a condition that never turns false. */
export function noteActivity(
  conditions: RolloutCondition[],
  { type, message }: { type: string; message: string },
  now: number,
): RolloutCondition[] {
  const lastUpdateTime = toTimestamp(now);
  const { lastTransitionTime = lastUpdateTime } =
    trueCondition(conditions, type) ?? {};
  const times = { lastTransitionTime, lastUpdateTime };
  return putCondition(conditions, { type, status: 'True', message, ...times });
}

/** `(OOMKilled): Pod … restarted …`, to follow a sentence. */
export function explain({ reason, message }: RolloutCause): string {
  return message ? `(${reason}): ${message}` : `(${reason})`;
}

/** Only the cause, of something that says more. */
export function toCause(
  of: RolloutCause | undefined,
): RolloutCause | undefined {
  return of && { reason: of.reason, message: of.message };
}
