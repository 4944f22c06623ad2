// What each dialect's settings say about failure, as one policy.
import {
  DAY,
  expectedOfDuration,
  formatDuration,
  MINUTE,
  parseTypedDuration,
  SECOND,
} from '../../kube';
import {
  EXPECTED_DURATION_ANNOTATION,
  SETTING_PREFIX,
  TIME_LIMIT_ANNOTATION,
  type AppWrapper,
} from '../api';
import { CHECKPOINT_GRACE_ANNOTATION } from '../notice/names';

/** Times are milliseconds. `Infinity` stands for never, or for no limit. */
export interface FailurePolicy {
  /** How many pods must be running or have succeeded. With 0 they are not counted. */
  minPods: number;
  /** How long there may be fewer, by the number of retries used. */
  grace(retries: number): number;
  /** How long its items and pods may take to exist at all, where that has a limit of its own. */
  creationGrace?: number;
  /** Where pods are not counted, how long they may fail to start. */
  startGrace?: number;
  failedPodGrace: number;
  retryLimit: number;
  /** A job that fails gets a retry, and not only one that has too few pods. */
  retriesFailedItems: boolean;
  /** It keeps its resources between attempts, and does not queue again. */
  retriesInPlace: boolean;
  pause: number;
  allowsRetry(exitCode: number): boolean;
  timeLimit: number;
  forceAfter: number;
  /** How long everything stays after a final failure, for debugging. */
  keepFailed: number;
  /** After that, a failed job still stays for its logs. */
  keepsLogs: boolean;
  keepSucceeded: number;
  /** Settings that were not understood. */
  warnings: string[];
}

const WEEK = 7 * DAY;
export const RETRY_LIMIT = 'retryLimit';
const HOLD = 'deletionOnFailureGracePeriodDuration';

const wholeNumber = (text: string) =>
  /^\d{1,9}$/.test(text) ? Number(text) : undefined;

function exitCodes(text: string): number[] | undefined {
  const words = text.split(',').map(word => word.trim());
  const codes = words.filter(Boolean).map(wholeNumber);
  return codes.every(code => code !== undefined) ? codes : undefined;
}

/** Reads annotations, and notes each that is malformed or that nothing asked for. */
class AnnotationReader {
  private readonly malformed: string[] = [];
  private readonly asked = new Set<string>();

  private readonly annotations: Record<string, string>;
  private readonly toldWhileDeployed: string[];

  constructor({ metadata, status }: AppWrapper) {
    const { items, warnings = [] } = status?.mcad ?? {};
    this.annotations = metadata.annotations ?? {};
    this.toldWhileDeployed = items ? warnings : [];
    // These are read elsewhere, and a slip in them is told with the others.
    this.duration(EXPECTED_DURATION_ANNOTATION);
    this.duration(CHECKPOINT_GRACE_ANNOTATION);
  }

  read<T>(
    name: string,
    parse: (text: string) => T | undefined,
    what: (text: string) => string,
  ) {
    const key = name.includes('/') ? name : SETTING_PREFIX + name;
    this.asked.add(key);
    const text = this.annotations[key];
    if (text === undefined) return undefined;
    const value = parse(text.trim());
    const ignored = `The annotation ${key} is ignored: "${text.slice(0, 40)}"`;
    // A release that understands more must not end an attempt by a limit that it was told it lacks.
    const wasIgnored = this.toldWhileDeployed.some(each =>
      each.startsWith(ignored),
    );
    if (value !== undefined && !wasIgnored) return value;
    this.malformed.push(
      value === undefined
        ? `${ignored} is not ${what(text.trim())}.`
        : `${ignored} counts from its next attempt.`,
    );
    return undefined;
  }

  duration(name: string) {
    return this.read(name, parseTypedDuration, expectedOfDuration);
  }

  period(name: string, fallback: number): number {
    return Math.min(DAY, Math.max(0, this.duration(name) ?? fallback));
  }

  count(name: string) {
    return this.read(name, wholeNumber, () => 'a count');
  }

  codes(name: string): number[] {
    return this.read(name, exitCodes, () => 'a list of exit codes') ?? [];
  }

  warnings(dialect: string): string[] {
    const unknown = Object.keys(this.annotations)
      .filter(key => key.startsWith(SETTING_PREFIX) && !this.asked.has(key))
      .map(key => `The annotation ${key} means nothing in ${dialect}.`);
    return [...this.malformed, ...unknown];
  }
}

const ifPositive = (value = 0) => (value > 0 ? value : undefined);

type Requeuing = NonNullable<
  NonNullable<AppWrapper['spec']['schedulingSpec']>['requeuing']
>;

function growingGrace(requeuing: Requeuing): FailurePolicy['grace'] {
  // Early releases of MCAD wrote the grown time over the first one.
  const original = requeuing.numRequeuings && requeuing.initialTimeInSeconds;
  const first = ifPositive(original) ?? ifPositive(requeuing.timeInSeconds);
  const cap = ifPositive(requeuing.maxTimeInSeconds) ?? Infinity;
  const growth = requeuing.growthType || 'exponential';
  return retries => {
    let factor = 1;
    if (growth === 'exponential') factor = 2 ** retries;
    if (growth === 'linear') factor = retries + 1;
    return Math.min((first ?? 300) * factor, cap, 2 ** 31 - 1) * SECOND;
  };
}

function v1beta1Policy(object: AppWrapper, pods: number): FailurePolicy {
  const settings = new AnnotationReader(object);
  const {
    minAvailable = 0,
    requeuing = {},
    dispatchDuration,
  } = object.spec.schedulingSpec ?? {};
  const { maxNumRequeuings = 0, forceDeletionTimeInSeconds = 570 } = requeuing;
  const needsOne = pods > 0 && ifPositive(requeuing.timeInSeconds);
  /** Annotation that you set on a wrapper: how long its items and pods stay after its last failure, for debugging. Up to `24h`. */
  const hold = settings.period(HOLD, 0);
  /** Annotation that you set on a wrapper: how many times it is retried after a failure, as `submit --retries` sets. By default 3 in v1beta2, and in v1beta1 what `schedulingSpec` says. */
  const retries = settings.count(RETRY_LIMIT);
  const minPods = minAvailable || (needsOne ? 1 : 0);
  const grace = growingGrace(requeuing);
  return {
    minPods: Math.max(0, minPods),
    grace,
    startGrace: minPods === 0 ? grace(0) : undefined,
    failedPodGrace: Infinity,
    retryLimit: retries ?? Math.max(0, maxNumRequeuings || Infinity),
    retriesFailedItems: minAvailable > 0 || Boolean(retries),
    retriesInPlace: false,
    pause: Math.min(
      WEEK,
      Math.max(0, requeuing.pauseTimeInSeconds ?? 90) * SECOND,
    ),
    allowsRetry: () => true,
    timeLimit: (ifPositive(dispatchDuration?.limit) ?? Infinity) * SECOND,
    forceAfter: (ifPositive(forceDeletionTimeInSeconds) ?? Infinity) * SECOND,
    keepFailed: minAvailable < 0 ? Infinity : hold,
    keepsLogs: true,
    keepSucceeded: Infinity,
    warnings: settings.warnings('v1beta1'),
  };
}

function v1beta2Policy(object: AppWrapper, pods: number): FailurePolicy {
  const settings = new AnnotationReader(object);
  /** Annotation that you set on a v1beta2 wrapper: how long it may have too few pods. `5m` by default. */
  const warmUp = settings.period('warmupGracePeriodDuration', 5 * MINUTE);
  /** Annotation that you set on a v1beta2 wrapper: exit codes that forbid a retry, with commas between them. */
  const terminal = settings.codes('terminalExitCodes');
  /** Annotation that you set on a v1beta2 wrapper: the only exit codes that allow a retry, with commas between them. */
  const retryable = settings.codes('retryableExitCodes');
  /** Annotation that you set on a v1beta2 wrapper: when its items are deleted after success. `168h` by default and at most. */
  const ttl = ifPositive(settings.duration('successTTLDuration'));
  return {
    minPods: pods,
    grace: () => warmUp,
    /** Annotation that you set on a v1beta2 wrapper: how long its pods may take to exist. `1m` by default. */
    creationGrace: settings.period('admissionGracePeriodDuration', MINUTE),
    /** Annotation that you set on a v1beta2 wrapper: how long a failed pod is tolerated. `1m` by default. */
    failedPodGrace: settings.period('failureGracePeriodDuration', MINUTE),
    retryLimit: settings.count(RETRY_LIMIT) ?? 3,
    retriesFailedItems: true,
    retriesInPlace: true,
    /** Annotation that you set on a v1beta2 wrapper: the pause before a retry. `90s` by default. */
    pause: settings.period('retryPausePeriodDuration', 90 * SECOND),
    allowsRetry: code =>
      !terminal.includes(code) &&
      (retryable.length === 0 || retryable.includes(code)),
    timeLimit: ifPositive(settings.duration(TIME_LIMIT_ANNOTATION)) ?? Infinity,
    /** Annotation that you set on a v1beta2 wrapper: when terminating pods are force-deleted. `10m` by default. */
    forceAfter: settings.period(
      'forcefulDeletionGracePeriodDuration',
      10 * MINUTE,
    ),
    keepFailed: settings.period(HOLD, 0),
    keepsLogs: false,
    keepSucceeded: Math.min(ttl ?? WEEK, WEEK),
    warnings: settings.warnings('v1beta2'),
  };
}

/** Its operator retries its pods and decides its outcome. We stop it only where it would hold resources in vain. */
function queuedObjectPolicy(object: AppWrapper): FailurePolicy {
  const settings = new AnnotationReader(object);
  const startGrace = settings.period('warmupGracePeriodDuration', 5 * MINUTE);
  return {
    minPods: 0,
    grace: () => startGrace,
    startGrace,
    failedPodGrace: Infinity,
    retryLimit: 0,
    retriesFailedItems: false,
    retriesInPlace: false,
    pause: 0,
    allowsRetry: () => false,
    timeLimit: ifPositive(settings.duration(TIME_LIMIT_ANNOTATION)) ?? Infinity,
    forceAfter: settings.period(
      'forcefulDeletionGracePeriodDuration',
      10 * MINUTE,
    ),
    keepFailed: 0,
    keepsLogs: true,
    keepSucceeded: Infinity,
    warnings: settings.warnings(`a ${object.kind}`),
  };
}

/** Others have been promised its resources by the limit that it was admitted with. */
function withLimitAsAdmitted(policy: FailurePolicy, { status }: AppWrapper) {
  const { phase, timeLimitSeconds: seconds = Infinity } = status?.mcad ?? {};
  if (phase === 'Finished') return policy;
  const timeLimit = Math.round(seconds * SECOND);
  if (Math.round(policy.timeLimit) <= timeLimit) return policy;
  const warning = `Its run-time limit stays ${formatDuration(timeLimit)}: a limit cannot be raised or removed after admission.`;
  return { ...policy, timeLimit, warnings: [...policy.warnings, warning] };
}

/** `pods` is how many the wrapper runs at once. */
export function readFailurePolicy(
  object: AppWrapper,
  pods: number,
): FailurePolicy {
  const read = object.spec.resources ? v1beta1Policy : v1beta2Policy;
  const policy = object.queued
    ? queuedObjectPolicy(object)
    : read(object, pods);
  return withLimitAsAdmitted(policy, object);
}
