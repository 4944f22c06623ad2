// What people have asked for through annotations. The controller never removes one, so each
// request about a canary applies to a single revision and lapses with it.
import type { ExtendedDaemonSet } from './api/kinds';
import { MANUALLY_PAUSED, ROLLOUT_ANNOTATIONS } from './api/names';
import type { RevisionRecord, RolloutStatus } from './api/statusSchemas';
import { revisionIn } from './revisions/replicaSets';

const { canaryValid, canaryPaused, canaryUnpaused, ...KEYS } =
  ROLLOUT_ANNOTATIONS;
const LONGEST_REASON = 200;

/** The part of the status that says which revision a request is about. */
export type RevisionHistory = Partial<
  Pick<RolloutStatus, 'revisions' | 'activeReplicaSet' | 'boundAnnotations'>
>;

/** The requests that are in force. */
export type Requests = ReturnType<typeof readRequests>;

/** The value by which an annotation names a revision. */
export function revisionToken({ replicaSet, number }: RevisionRecord): string {
  return `${replicaSet}#${number}`;
}

/** The value by which an annotation names one wave of a revision. */
export function waveToken(revision: RevisionRecord, wave: number): string {
  return `${revisionToken(revision)}/${wave}`;
}

/** Annotation that mcad sets on an ExtendedDaemonSet: who paused a revision. It is a note and no proof. */
const PAUSED_BY = 'mcad.dev/paused-by';
/** Annotation that mcad sets on an ExtendedDaemonSet: who failed a revision. It is a note and no proof. */
const FAILED_BY = 'mcad.dev/failed-by';
const AUTHOR_KEYS = new Map([
  ['pause', PAUSED_BY],
  ['fail', FAILED_BY],
]);

/** The annotations of a merge patch that say who takes an action on a revision. */
export function authorNote(
  action: string,
  revision: RevisionRecord | undefined,
  author: string | undefined,
): Record<string, string | null> {
  const key = AUTHOR_KEYS.get(action);
  if (!key || !revision) return {};
  return { [key]: author ? `${revisionToken(revision)} ${author}` : null };
}

function byWhom(
  { metadata }: ExtendedDaemonSet,
  action: 'pause' | 'fail',
  revision: RevisionRecord | undefined,
): string {
  const note = metadata.annotations?.[AUTHOR_KEYS.get(action) ?? ''] ?? '';
  const start = revision && `${revisionToken(revision)} `;
  if (!start || !note.startsWith(start)) return '';
  const author = note.slice(start.length).replace(/^user:default\//, '');
  return ` by ${author.slice(0, LONGEST_REASON).toWellFormed()}`;
}

/**
 * DataDog's canary annotations name no revision, or only its replica set. Each belongs to the
 * revision that was the latest when its value was first seen.
 */
export function bindAnnotations(
  daemonSet: ExtendedDaemonSet,
  { revisions, boundAnnotations }: RevisionHistory,
): NonNullable<RolloutStatus['boundAnnotations']> {
  const latest = revisions?.at(-1);
  if (!latest) return [];
  const effective = {
    [canaryValid]: latest.replicaSet,
    [canaryPaused]: 'true',
    [canaryUnpaused]: 'true',
  };
  return Object.entries(effective).flatMap(([name, wanted]) => {
    const value = daemonSet.metadata.annotations?.[name];
    const bound = boundAnnotations?.find(
      each => each.name === name && each.value === value,
    );
    if (bound) return [bound];
    return value === wanted ? [{ name, value, revision: latest.number }] : [];
  });
}

/** Reads the requests that apply to the revisions in `history`. */
export function readRequests(
  daemonSet: ExtendedDaemonSet,
  history: RevisionHistory = daemonSet.status ?? {},
) {
  const { annotations = {} } = daemonSet.metadata;
  const latest = history.revisions?.at(-1);
  const active = revisionIn(history.revisions, history.activeReplicaSet);
  const bound = bindAnnotations(daemonSet, history);
  const isBound = (key: string) =>
    bound.some(each => each.name === key && each.revision === latest?.number);
  const names = (key: string, revision: RevisionRecord | undefined) =>
    revision !== undefined && annotations[key] === revisionToken(revision);

  const givenReason = annotations[KEYS.canaryPausedReason] || 'Unknown';
  const pauseReason = isBound(canaryPaused)
    ? givenReason.slice(0, LONGEST_REASON)
    : names(KEYS.pauseCanary, latest) && MANUALLY_PAUSED;
  const hasFailed = latest?.failure !== undefined;
  const isOurPause =
    names(KEYS.pauseCanary, latest) || names(KEYS.pauseUpdate, latest);
  const pausedBy = isOurPause ? byWhom(daemonSet, 'pause', latest) : '';
  return {
    frozen: annotations[KEYS.frozen] === 'true',
    updatePaused:
      annotations[KEYS.rollingUpdatePaused] === 'true' ||
      names(KEYS.pauseUpdate, active),
    rollbackPaused: hasFailed && names(KEYS.pauseUpdate, latest),
    canaryPause: pauseReason
      ? { reason: pauseReason, message: `Paused on request${pausedBy}` }
      : undefined,
    /** Lifts an automatic pause, and allows no other for this revision. */
    canaryResumed: isBound(canaryUnpaused) || names(KEYS.resumeCanary, latest),
    promote: isBound(canaryValid) || names(KEYS.promote, latest),
    /** The `waveToken` of the wave that a person has approved. */
    advance: annotations[KEYS.advance],
    fail: names(KEYS.fail, latest),
    /** ` by ada`, or nothing if that is not known. */
    pausedBy,
    failedBy: byWhom(daemonSet, 'fail', latest),
    retry: hasFailed && names(KEYS.retry, latest),
  };
}
