import { trueCondition } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import {
  MANUALLY_PAUSED,
  ROLLING_BACK,
  ROLLOUT_ANNOTATIONS as KEYS,
} from '../api/names';
import type { RevisionRecord, RolloutStatus } from '../api/statusSchemas';
import {
  readRequests,
  revisionToken,
  waveToken,
  type Requests,
} from '../requests';
import { latestRevision, revisionIn } from '../revisions/replicaSets';
import { nameRevision } from '../wording';

/** What a person can do with only the right to patch an ExtendedDaemonSet. */
export const ROLLOUT_ACTIONS = [
  'pause',
  'resume',
  'advance',
  'promote',
  'fail',
  'retry',
  'freeze',
  'unfreeze',
] as const;
/** One of {@link ROLLOUT_ACTIONS}. */
export type RolloutAction = (typeof ROLLOUT_ACTIONS)[number];

/** Why an action does not apply. */
export interface RolloutRefusal {
  applies: false;
  reason: string;
  /** The controller has yet to see the latest spec. The action may apply once it has. */
  stale?: boolean;
  /** What it asks for is already so, which callers take as success. */
  already?: boolean;
  /** The revision that `already` is about. */
  revision?: RevisionRecord;
}

/** A merge patch of the ExtendedDaemonSet that takes an action, or why there is none. */
export type RolloutActionPlan =
  | RolloutRefusal
  | {
      applies: true;
      patch: {
        metadata: {
          uid?: string;
          resourceVersion?: string;
          annotations?: Record<string, string | null>;
        };
        spec?: object;
      };
      /** Undefined only for freezing a roll-out that has no revision yet. */
      revision?: RevisionRecord;
      /** What the patch does, in the past tense. */
      message: string;
      /** For a change of the template, what it would do, in words for a dry run. */
      preview?: string;
    };

interface ActionSituation {
  status: RolloutStatus;
  latest: RevisionRecord;
  /** The latest revision in words. */
  name: string;
  requests: Requests;
  seenWave?: number;
}

/** The annotations to set, or the reason why not. */
type RequestOutcome =
  | string
  | { already: string }
  | {
      done: string;
      set: Record<string, string | null>;
      revision?: RevisionRecord;
    };

/** The answer that an action does not apply. */
export const refuse = (reason: string): RolloutRefusal => ({
  applies: false,
  reason,
});

/** The answer that what an action asks for is so already. */
export function alreadySo(reason: string, revision?: RevisionRecord) {
  return { ...refuse(reason), already: true, revision };
}

/** A request that names the latest revision. */
const ask = (done: string, key: string, { latest }: ActionSituation) => ({
  done,
  set: { [key]: revisionToken(latest) },
});

const isStopped = ({ status, latest }: ActionSituation) =>
  latest.failure && latest.replicaSet === status.activeReplicaSet;
const hasFailed = (situation: ActionSituation) =>
  isStopped(situation)
    ? `the update to ${situation.name} has failed, and is stopped; undo it, retry it, or apply another template`
    : `the canary of ${situation.name} has failed; retry it, or apply another template`;
const noCanary = (name: string) =>
  `no canary is running: ${name} is the active one`;

const isBeingFailed = (name: string) =>
  `the canary of ${name} is already being failed`;

/** A pause that only a person's word lifts, as opposed to one that ends with its annotation. */
function isPauseLatched({ status, requests }: ActionSituation): boolean {
  const { canary, reason = MANUALLY_PAUSED } = status;
  return (
    Boolean(canary) && reason !== MANUALLY_PAUSED && !requests.canaryResumed
  );
}

function isCanaryPaused(situation: ActionSituation): boolean {
  const { status, requests } = situation;
  return (
    Boolean(status.canary && requests.canaryPause) || isPauseLatched(situation)
  );
}

/** A pause names one revision, so it would not hold the next template back. */
function whyNothingToPause(situation: ActionSituation) {
  const { status, latest, name } = situation;
  if (isStopped(situation))
    return `the update to ${name} has failed, and is stopped already`;
  const advice =
    'so there is nothing to pause; to hold the next template back, use kubectl mcad canary freeze';
  const holds = (type: string) => trueCondition(status.conditions, type);
  if (latest.failure && !holds(ROLLING_BACK))
    return `${name} has been rolled back, ${advice}`;
  const isEverywhere =
    holds('Ready') || holds('Stalled')?.reason === 'NodesNotRestored';
  return isEverywhere ? `${name} is on every node, ${advice}` : undefined;
}

function pause(situation: ActionSituation): RequestOutcome {
  const { status, latest, name, requests } = situation;
  const already = { already: `${name} is already paused` };
  if (isCanaryPaused(situation)) return already;
  if (status.canary)
    return ask('Paused the canary of', KEYS.pauseCanary, situation);
  if (latest.failure ? requests.rollbackPaused : requests.updatePaused)
    return already;
  const done = `Paused the ${latest.failure ? 'roll-back' : 'roll-out'} of`;
  return whyNothingToPause(situation) ?? ask(done, KEYS.pauseUpdate, situation);
}

function resume(situation: ActionSituation): RequestOutcome {
  const { status, latest, name, requests } = situation;
  if (isCanaryPaused(situation)) {
    const set = {
      [KEYS.pauseCanary]: null,
      [KEYS.canaryPaused]: null,
      [KEYS.canaryPausedReason]: null,
    };
    const isLatching =
      isPauseLatched(situation) ||
      requests.canaryPause?.reason !== MANUALLY_PAUSED;
    if (!isLatching) return { done: 'Resumed the canary of', set };
    const done = 'Turned off automatic pauses, and resumed the canary of';
    return {
      done,
      set: { ...set, [KEYS.resumeCanary]: revisionToken(latest) },
    };
  }
  const set = { [KEYS.pauseUpdate]: null };
  if (requests.rollbackPaused) return { done: 'Resumed the roll-back of', set };
  if (requests.updatePaused) {
    return {
      done: 'Resumed the roll-out of',
      set: { ...set, [KEYS.rollingUpdatePaused]: null },
      revision: revisionIn(status.revisions, status.activeReplicaSet),
    };
  }
  if (latest.failure) return hasFailed(situation);
  if (requests.frozen) return `${name} is not paused, but frozen; unfreeze it`;
  return { already: `${name} is not paused` };
}

function promote(situation: ActionSituation): RequestOutcome {
  const { status, latest, name, requests } = situation;
  if (latest.failure) return hasFailed(situation);
  if (!status.canary) {
    // The first revision was never promoted: it had no canary.
    return latest.number > 1 ? { already: noCanary(name) } : noCanary(name);
  }
  if (requests.fail) return isBeingFailed(name);
  if (requests.promote) return { already: `${name} is already being promoted` };
  return ask('Promoted', KEYS.promote, situation);
}

function fail(situation: ActionSituation): RequestOutcome {
  const { status, latest, name, requests } = situation;
  if (isStopped(situation)) return hasFailed(situation);
  if (latest.failure)
    return { already: `the canary of ${name} has already failed` };
  if (!status.canary) return noCanary(name);
  if (requests.fail) return { already: isBeingFailed(name) };
  if (requests.promote) return `${name} is already being promoted`;
  return ask('Failed the canary of', KEYS.fail, situation);
}

function retry(situation: ActionSituation): RequestOutcome {
  const { latest, name, requests } = situation;
  if (!latest.failure) return `${name} has not failed`;
  if (requests.retry) return { already: `${name} is already being retried` };
  return ask('Retried', KEYS.retry, situation);
}

/** Approves the present wave, which still ends only once it is ready and its verdicts pass. */
function advance(situation: ActionSituation): RequestOutcome {
  const { status, latest, name, requests } = situation;
  if (latest.failure) return hasFailed(situation);
  if (!status.canary) return noCanary(name);
  const { wave, waves, manualGate } = status.canary;
  if (!wave) return `the canary of ${name} has no waves; promote it`;
  const { seenWave = wave } = situation;
  if (seenWave !== wave)
    return `${name} is at wave ${wave}, not at wave ${seenWave}`;
  const subject = `wave ${wave} of ${name}`;
  if (!manualGate) return `${subject} needs no approval: time ends it`;
  if (requests.fail) return isBeingFailed(name);
  const token = waveToken(latest, wave);
  if (requests.advance === token)
    return { already: `${subject} is already approved` };
  const last = wave === waves ? ', the last before the whole fleet,' : '';
  const set = { [KEYS.advance]: token };
  return { done: `Approved wave ${wave}${last} of`, set };
}

const ON_A_REVISION = { advance, pause, resume, retry, promote, fail };

/** Whether the status is about the present spec. */
export function isStatusCurrent({ metadata, status }: ExtendedDaemonSet) {
  return status?.observedGeneration === (metadata.generation ?? 0);
}

/** The answer to any action that depends on a status that is not current. */
export const STALE = {
  ...refuse('the controller has not yet seen the latest change'),
  stale: true,
};

/** A freeze holds for every revision until it is lifted, so it needs no status. */
function setFrozen(
  daemonSet: ExtendedDaemonSet,
  frozen: boolean,
): RolloutActionPlan {
  const revision = latestRevision(daemonSet);
  const at = revision ? ` at ${nameRevision(revision)}` : '';
  if (readRequests(daemonSet).frozen === frozen) {
    return alreadySo(
      `it is ${frozen ? 'already' : 'not'} frozen${at}`,
      revision,
    );
  }
  const annotations = { [KEYS.frozen]: frozen ? 'true' : null };
  const patch = { metadata: { uid: daemonSet.metadata.uid, annotations } };
  const message = `${frozen ? 'Froze' : 'Unfroze'} the roll-out${at}`;
  return { applies: true, patch, revision, message };
}

/**
 * Decides an action that only sets annotations. With `seenRevision`, the number that the person had
 * before them, it is refused if a newer revision has come since. So is `advance`, if the canary is
 * no longer at `seenWave`.
 */
export function planRequest(
  daemonSet: ExtendedDaemonSet,
  action: RolloutAction,
  { seenRevision, seenWave }: { seenRevision?: number; seenWave?: number } = {},
): RolloutActionPlan {
  if (action === 'freeze' || action === 'unfreeze') {
    return setFrozen(daemonSet, action === 'freeze');
  }
  const { status, metadata } = daemonSet;
  if (!status || !isStatusCurrent(daemonSet)) return STALE;
  const latest = latestRevision(daemonSet);
  if (!latest) return refuse('it has no revision yet');
  const name = nameRevision(latest);
  if ((seenRevision ?? latest.number) !== latest.number) {
    return refuse(
      `revision ${seenRevision} is not the latest, which is ${name}`,
    );
  }
  const requests = readRequests(daemonSet);
  const situation = { status, latest, name, requests, seenWave };
  const outcome = ON_A_REVISION[action](situation);
  if (typeof outcome === 'string') return refuse(outcome);
  if ('already' in outcome) return alreadySo(outcome.already, latest);
  const { done, set: annotations, revision = latest } = outcome;
  const patch = { metadata: { uid: metadata.uid, annotations } };
  const message = `${done} ${nameRevision(revision)}`;
  return { applies: true, patch, revision, message };
}
