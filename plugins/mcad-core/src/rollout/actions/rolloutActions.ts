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
    };

interface Situation {
  status: RolloutStatus;
  latest: RevisionRecord;
  requests: Requests;
  seenWave?: number;
}

/** The annotations to set, or the reason why not. */
type Outcome =
  | string
  | { already: string }
  | {
      done: string;
      annotations: Record<string, string | null>;
      revision?: RevisionRecord;
    };

const isStopped = ({ status, latest }: Situation) =>
  latest.failure && latest.replicaSet === status.activeReplicaSet;
const hasFailed = (situation: Situation) =>
  isStopped(situation)
    ? `the update to ${nameRevision(situation.latest)} has failed, and is stopped; undo it, retry it, or apply another template`
    : `the canary of ${nameRevision(situation.latest)} has failed; retry it, or apply another template`;
const noCanary = (name: string) =>
  `no canary is running: ${name} is the active one`;

/** A pause that only a person's word lifts, as opposed to one that ends with its annotation. */
function isPauseLatched({ status, requests }: Situation): boolean {
  const { canary, reason = MANUALLY_PAUSED } = status;
  return (
    Boolean(canary) && reason !== MANUALLY_PAUSED && !requests.canaryResumed
  );
}

function isCanaryPaused(situation: Situation): boolean {
  const { status, requests } = situation;
  return (
    Boolean(status.canary && requests.canaryPause) || isPauseLatched(situation)
  );
}

/** A pause names one revision, so it would not hold the next template back. */
function whyNothingToPause(situation: Situation) {
  const { status, latest } = situation;
  if (isStopped(situation))
    return `the update to ${nameRevision(latest)} has failed, and is stopped already`;
  const advice =
    'so there is nothing to pause; to hold the next template back, use kubectl mcad canary freeze';
  if (latest.failure && !trueCondition(status.conditions, ROLLING_BACK)) {
    return `${nameRevision(latest)} has been rolled back, ${advice}`;
  }
  const stall = trueCondition(status.conditions, 'Stalled')?.reason;
  return trueCondition(status.conditions, 'Ready') ||
    stall === 'NodesNotRestored'
    ? `${nameRevision(latest)} is on every node, ${advice}`
    : undefined;
}

function pause(situation: Situation): Outcome {
  const { status, latest, requests } = situation;
  const token = revisionToken(latest);
  const already = { already: `${nameRevision(latest)} is already paused` };
  if (status.canary) {
    if (isCanaryPaused(situation)) return already;
    const annotations = { [KEYS.pauseCanary]: token };
    return { done: 'Paused the canary of', annotations };
  }
  if (latest.failure ? requests.rollbackPaused : requests.updatePaused) {
    return already;
  }
  const idle = whyNothingToPause(situation);
  if (idle) return idle;
  return {
    done: `Paused the ${latest.failure ? 'roll-back' : 'roll-out'} of`,
    annotations: { [KEYS.pauseUpdate]: token },
  };
}

function resume(situation: Situation): Outcome {
  const { status, latest, requests } = situation;
  if (isCanaryPaused(situation)) {
    const annotations = {
      [KEYS.pauseCanary]: null,
      [KEYS.canaryPaused]: null,
      [KEYS.canaryPausedReason]: null,
    };
    const isLatching =
      isPauseLatched(situation) ||
      requests.canaryPause?.reason !== MANUALLY_PAUSED;
    if (!isLatching) return { done: 'Resumed the canary of', annotations };
    return {
      done: 'Turned off automatic pauses, and resumed the canary of',
      annotations: {
        ...annotations,
        [KEYS.resumeCanary]: revisionToken(latest),
      },
    };
  }
  if (requests.rollbackPaused) {
    const annotations = { [KEYS.pauseUpdate]: null };
    return { done: 'Resumed the roll-back of', annotations };
  }
  if (!requests.updatePaused) {
    const name = nameRevision(latest);
    if (latest.failure) return hasFailed(situation);
    return requests.frozen
      ? `${name} is not paused, but frozen; unfreeze it`
      : { already: `${name} is not paused` };
  }
  return {
    done: 'Resumed the roll-out of',
    annotations: { [KEYS.pauseUpdate]: null, [KEYS.rollingUpdatePaused]: null },
    revision: status.revisions?.find(
      ({ replicaSet }) => replicaSet === status.activeReplicaSet,
    ),
  };
}

function promote(situation: Situation): Outcome {
  const { status, latest, requests } = situation;
  const name = nameRevision(latest);
  if (latest.failure) return hasFailed(situation);
  if (!status.canary) {
    // The first revision was never promoted: it had no canary.
    return latest.number > 1 ? { already: noCanary(name) } : noCanary(name);
  }
  if (requests.fail) return `the canary of ${name} is already being failed`;
  if (requests.promote) return { already: `${name} is already being promoted` };
  const annotations = { [KEYS.promote]: revisionToken(latest) };
  return { done: 'Promoted', annotations };
}

function fail(situation: Situation): Outcome {
  const { status, latest, requests } = situation;
  const name = nameRevision(latest);
  if (isStopped(situation)) return hasFailed(situation);
  if (latest.failure) {
    return { already: `the canary of ${name} has already failed` };
  }
  if (!status.canary) return noCanary(name);
  if (requests.fail) {
    return { already: `the canary of ${name} is already being failed` };
  }
  if (requests.promote) return `${name} is already being promoted`;
  const annotations = { [KEYS.fail]: revisionToken(latest) };
  return { done: 'Failed the canary of', annotations };
}

function retry({ latest, requests }: Situation): Outcome {
  if (!latest.failure) return `${nameRevision(latest)} has not failed`;
  if (requests.retry) {
    return { already: `${nameRevision(latest)} is already being retried` };
  }
  const annotations = { [KEYS.retry]: revisionToken(latest) };
  return { done: 'Retried', annotations };
}

/** Opens the present wave's gate. The wave still ends only once it is ready and its verdicts pass. */
function advance(situation: Situation): Outcome {
  const { status, latest, requests, seenWave } = situation;
  const name = nameRevision(latest);
  if (latest.failure) return hasFailed(situation);
  if (!status.canary) return noCanary(name);
  const { wave, manualGate } = status.canary;
  if (!wave) return `the canary of ${name} has no waves; promote it`;
  if ((seenWave ?? wave) !== wave) {
    return `${name} is at wave ${wave}, not at wave ${seenWave}`;
  }
  if (!manualGate) return `wave ${wave} of ${name} has no gate: time ends it`;
  if (requests.fail) return `the canary of ${name} is already being failed`;
  const token = waveToken(latest, wave);
  if (requests.advance === token) {
    return { already: `the gate of wave ${wave} of ${name} is already open` };
  }
  const annotations = { [KEYS.advance]: token };
  const last =
    wave === status.canary.waves ? ', the last before the whole fleet,' : '';
  return { done: `Opened the gate of wave ${wave}${last} of`, annotations };
}

const ON_A_REVISION = { advance, pause, resume, retry, promote, fail };

/** Whether the status is about the present spec. */
export function isStatusCurrent({ metadata, status }: ExtendedDaemonSet) {
  return status?.observedGeneration === (metadata.generation ?? 0);
}

/** The answer to any action that depends on a status that is not current. */
export const STALE: RolloutRefusal = {
  applies: false,
  stale: true,
  reason: 'the controller has not yet seen the latest change',
};

/** A freeze holds for every revision until it is lifted, so it needs no status. */
function setFrozen(
  daemonSet: ExtendedDaemonSet,
  frozen: boolean,
): RolloutActionPlan {
  const revision = daemonSet.status?.revisions?.at(-1);
  const at = revision ? ` at ${nameRevision(revision)}` : '';
  if (readRequests(daemonSet).frozen === frozen) {
    const reason = `it is ${frozen ? 'already' : 'not'} frozen${at}`;
    return { applies: false, reason, already: true, revision };
  }
  const annotations = { [KEYS.frozen]: frozen ? 'true' : null };
  return {
    applies: true,
    patch: { metadata: { uid: daemonSet.metadata.uid, annotations } },
    revision,
    message: `${frozen ? 'Froze' : 'Unfroze'} the roll-out${at}`,
  };
}

/**
 * Decides an action from the ExtendedDaemonSet alone. With `seenRevision`, the number that the
 * person had before them, it is refused if a newer revision has come since. So is `advance`,
 * which opens a wave's gate, if the canary is no longer at `seenWave`.
 */
export function planRolloutAction(
  daemonSet: ExtendedDaemonSet,
  action: RolloutAction,
  seenRevision?: number,
  seenWave?: number,
): RolloutActionPlan {
  if (action === 'freeze' || action === 'unfreeze') {
    return setFrozen(daemonSet, action === 'freeze');
  }
  const { status, metadata } = daemonSet;
  if (!status || !isStatusCurrent(daemonSet)) return STALE;
  const latest = status.revisions?.at(-1);
  if (!latest) return { applies: false, reason: 'it has no revision yet' };
  if ((seenRevision ?? latest.number) !== latest.number) {
    const reason = `revision ${seenRevision} is not the latest, which is ${nameRevision(latest)}`;
    return { applies: false, reason };
  }
  const requests = readRequests(daemonSet);
  const outcome = ON_A_REVISION[action]({ status, latest, requests, seenWave });
  if (typeof outcome === 'string') return { applies: false, reason: outcome };
  if ('already' in outcome) {
    const reason = outcome.already;
    return { applies: false, reason, already: true, revision: latest };
  }
  const { done, annotations, revision = latest } = outcome;
  return {
    applies: true,
    patch: { metadata: { uid: metadata.uid, annotations } },
    revision,
    message: `${done} ${nameRevision(revision)}`,
  };
}
