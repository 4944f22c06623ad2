// The terms on which a wrapper runs: its priority, quota, retries and limits, and how its attempts ended.
import { describeContainerEnd, type ContainerEnd } from '../../evidence';
import { formatDuration, toTimestamp } from '../../kube';
import type { Wrapper } from '../model';
import type { WrapperView } from './wrapperView';

/** An attempt that was followed by another, or by a wait for one. */
export interface AttemptView {
  /** From 1. */
  number: number;
  admittedAt?: string;
  endedAt: string;
  /** One word for why it ended. */
  reason: string;
  message: string;
  /** As in `WrapperTerms`. */
  failures?: ContainerEnd[];
  /** On a hub, the member that ran it, and the UID of its copy there. */
  member?: string;
  copyUid?: string;
}

export interface PreemptionView {
  time: string;
  /** A higher priority, or an owner that took back what it had lent. */
  cause: 'Priority' | 'Reclaim';
  message: string;
}

export interface WrapperTerms {
  /** As it asks for it. */
  priority: number;
  /** The one that counts: with its ageing, and under its cap. */
  effectivePriority: number;
  /** Its namespace's cap, where that matters to it. */
  priorityCap?: number;
  /** For each quota tree, the leaf that it is charged to or waits for. */
  quota?: Record<string, string>;
  /** How often it has been admitted. */
  attempts: number;
  /** The container of this attempt that failed first, and perhaps one that did much later. */
  failures?: ContainerEnd[];
  /** Without a `limit` there is none. `nextAt` is the end of a pause. */
  retries: { used: number; limit?: number; nextAt?: string };
  /** The latest ten, earliest first. */
  earlierAttempts: AttemptView[];
  preemptionCount: number;
  /** The latest ten, earliest first. */
  preemptions: PreemptionView[];
  /** `usedSeconds` are those of earlier attempts. */
  timeLimit?: { seconds: number; usedSeconds: number };
  /** It has failed, and keeps its items and its room. Without `until`, for as long as it is left alone. */
  debugHold?: { until?: string };
}

/** What `QueueStatus` knows of a waiting wrapper's terms. */
export interface TermsInLine {
  priority?: number;
  quota?: Record<string, string>;
}

const ifFinite = (value: number) =>
  Number.isFinite(value) ? value : undefined;

export function viewAttempts({ record }: Wrapper): AttemptView[] {
  const { earlierAttempts = [], attempts = 0, phase } = record;
  const ended = phase === 'Queued' ? attempts : attempts - 1;
  const before = ended - earlierAttempts.length;
  return earlierAttempts.map((attempt, index) => ({
    number: Math.max(0, before) + index + 1,
    ...attempt,
  }));
}

function viewDebugHold({ record, policy }: Wrapper): WrapperTerms['debugHold'] {
  if (record.phase !== 'Kept') return undefined;
  const end = Date.parse(record.finishedAt ?? '') + policy.keepFailed;
  return { until: Number.isFinite(end) ? toTimestamp(end) : undefined };
}

function viewPriority({ priority, record }: Wrapper, inLine?: TermsInLine) {
  const { phase, ageing = 0, priorityCap } = record;
  const aged = priority + (phase === 'Queued' ? 0 : ageing);
  const effectivePriority =
    inLine?.priority ?? Math.min(aged, priorityCap ?? Infinity);
  return { priority, effectivePriority, priorityCap };
}

/** `inLine` is for a wrapper that waits. */
export function viewTerms(
  wrapper: Wrapper,
  inLine?: TermsInLine,
): WrapperTerms {
  const { record, policy } = wrapper;
  const { preemptions = [], ranSeconds = 0 } = record;
  const seconds = ifFinite(policy.timeLimit / 1000);
  return {
    ...viewPriority(wrapper, inLine),
    quota: inLine?.quota ?? record.quota,
    attempts: record.attempts ?? 0,
    failures: record.failures,
    retries: {
      used: record.retries ?? 0,
      limit: ifFinite(policy.retryLimit),
      nextAt: record.retryAt,
    },
    earlierAttempts: viewAttempts(wrapper),
    preemptionCount: record.preemptionCount ?? preemptions.length,
    preemptions: preemptions.map(({ time, cause, message }) => ({
      time,
      cause,
      message,
    })),
    timeLimit: seconds
      ? { seconds, usedSeconds: Math.round(ranSeconds) }
      : undefined,
    debugHold: viewDebugHold(wrapper),
  };
}

/** `once`, `twice`, `3 times`. */
export const howOften = (count: number) =>
  ['once', 'twice'][count - 1] ?? `${count} times`;

function describePriority(terms: WrapperTerms): string {
  const { priority, effectivePriority: effective, priorityCap } = terms;
  if (effective === priority) return String(priority);
  if (effective !== priorityCap) return `${effective} (aged from ${priority})`;
  return effective < priority
    ? `${effective} (it asks for ${priority}, and its namespace is capped)`
    : `${effective} (aged from ${priority} to its namespace's cap)`;
}

function describeRetries({ used, limit }: WrapperTerms['retries']) {
  if (limit !== undefined) return `${used} of ${limit} used`;
  return used ? `${used} used, with no limit` : undefined;
}

function describeTimeLimit({ timeLimit }: WrapperTerms) {
  if (!timeLimit) return undefined;
  const limit = formatDuration(timeLimit.seconds * 1000);
  const used = formatDuration(timeLimit.usedSeconds * 1000);
  return timeLimit.usedSeconds
    ? `${limit}, of which earlier attempts used ${used}`
    : limit;
}

const MOST_CLAIMS_NAMED = 5;

function describeClaims(claims: string[] = []) {
  const more = claims.length - MOST_CLAIMS_NAMED;
  const names = claims.slice(0, MOST_CLAIMS_NAMED).join(', ');
  return claims.length
    ? `${names}${more > 0 ? ` and ${more} more` : ''} (kept until the wrapper is deleted)`
    : undefined;
}

/** The failures of one attempt in words, by label, but for any that its message names. */
export function describeFailures({
  failures = [],
  message = '',
}: Pick<WrapperTerms, 'failures'> & { message?: string }): Record<
  string,
  string | undefined
> {
  const [first, later] = failures
    .map(describeContainerEnd)
    .map(words => (message.includes(words) ? undefined : words));
  return {
    [failures.length > 1 ? 'At first' : 'Failure']: first,
    Later: later,
  };
}

/** The terms in words, by label. Those that say nothing are undefined. */
export function describeTerms(
  terms: WrapperTerms &
    Partial<Pick<WrapperView, 'claims' | 'dataOn' | 'message'>>,
): Record<string, string | undefined> {
  const { quota = {}, attempts, preemptionCount, debugHold } = terms;
  const leaves = Object.entries(quota).map(
    ([tree, leaf]) => `${leaf} in ${tree}`,
  );
  return {
    ...describeFailures(terms),
    Priority: describePriority(terms),
    Quota: leaves.join(', ') || undefined,
    Attempts: attempts > 1 ? String(attempts) : undefined,
    Retries: describeRetries(terms.retries),
    Preempted: preemptionCount ? howOften(preemptionCount) : undefined,
    'Time limit': describeTimeLimit(terms),
    Claims: describeClaims(terms.claims),
    'Data on': terms.dataOn,
    'Debug hold':
      debugHold && `until ${debugHold.until ?? 'it is put on hold or deleted'}`,
  };
}
