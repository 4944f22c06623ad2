// Gives each dialect its own status fields back, from the one record.
import { toMicroTime, toTimestamp } from '../../kube';
import type {
  AppWrapperStatus,
  Ending,
  WrapperCondition,
  WrapperRecord,
  WrapperState,
} from '../api';
import { completionRule } from './completion';
import { reportPods } from './podReport';
import type { WrapperObservation } from './step';

/** A v1beta1 `queuejobstate`, which is also the type of its condition. */
interface Stage {
  state: WrapperState;
  type: string;
  reason: string;
}

const stage = (state: WrapperState, type: string, reason: string): Stage => ({
  state,
  type,
  reason,
});

const QUEUEING = stage('Pending', 'Queueing', 'AwaitingHeadOfLine');
const NOT_RUNNABLE = stage('Pending', 'Backoff', 'AppWrapperNotRunnable.');
const OVER_QUOTA = stage('Pending', 'Backoff', 'quota limit exceeded');
const HEAD_OF_LINE = stage('Pending', 'HeadOfLine', 'FrontOfQueue.');
const DISPATCHED = stage('Running', 'Dispatched', 'AppWrapperRunnable');
const PODS_RUNNING = stage('Running', 'Running', 'PodsRunning');
const GIVING_WAY = stage('Running', 'Backoff', 'PreemptionTriggered');
const HOLDING = stage(
  'RunningHoldCompletion',
  'RunningHoldCompletion',
  'SomeItemsCompleted',
);
const COMPLETED = stage('Completed', 'Completed', 'PodsCompleted');
const NOT_CREATED = stage('Failed', 'Failed', 'ItemCreationFailure.');

const STAGE_OF_WAIT: Record<string, Stage> = {
  InsufficientResources: NOT_RUNNABLE,
  Fragmentation: NOT_RUNNABLE,
  NoEligibleNode: NOT_RUNNABLE,
  NeverFits: NOT_RUNNABLE,
  Unschedulable: GIVING_WAY,
  Preempting: NOT_RUNNABLE,
  RetryPause: GIVING_WAY,
  ResourceQuota: OVER_QUOTA,
  QuotaExceeded: OVER_QUOTA,
  NoQuotaLeaf: OVER_QUOTA,
  QuotaTreeBroken: OVER_QUOTA,
};

/** Conditions that would be untrue of a wrapper that is back in the queue. */
const OF_ONE_ATTEMPT = new Set(
  [HEAD_OF_LINE, DISPATCHED, PODS_RUNNING, HOLDING, COMPLETED, NOT_CREATED].map(
    ({ type }) => type,
  ),
);

function finalStage(ending: Ending | undefined): Stage {
  if (ending?.reason === 'PodsFinished') return PODS_RUNNING;
  if (ending?.result !== 'Failed') return COMPLETED;
  return ['InvalidItem', 'ItemRefused'].includes(ending.reason)
    ? NOT_CREATED
    : stage('Failed', 'Failed', ending.reason);
}

function runningStage(seen: WrapperObservation, record: WrapperRecord): Stage {
  const { by, deciding } = completionRule(seen.wrapper);
  const done = deciding.every(index => record.items?.[index]?.outcome);
  if (done && (by === 'keywords' || by === 'jobs')) return HOLDING;
  const hasRun =
    seen.wrapper.object.status?.queuejobstate === PODS_RUNNING.type ||
    seen.pods.some(pod => (pod.status?.phase ?? 'Pending') !== 'Pending');
  return hasRun ? PODS_RUNNING : DISPATCHED;
}

function stageOf(seen: WrapperObservation, record: WrapperRecord): Stage {
  switch (record.phase) {
    case 'Queued': {
      const waiting = STAGE_OF_WAIT[record.waiting?.reason ?? ''] ?? QUEUEING;
      return { ...waiting, state: 'Pending' };
    }
    case 'Creating':
      return HEAD_OF_LINE;
    case 'Running':
      return runningStage(seen, record);
    case 'Removing':
      // One that never got all its items was never dispatched.
      if (!record.items?.every(item => item.uid)) return HEAD_OF_LINE;
      return record.ending?.result === 'Requeued' ? GIVING_WAY : PODS_RUNNING;
    default:
      return finalStage(record.ending);
  }
}

/** A history with the latest last, and at most one entry of each type. */
function withConditions(
  history: WrapperCondition[],
  reached: (Pick<Stage, 'type'> & { reason?: string; message?: string })[],
  now: number,
): WrapperCondition[] {
  return reached.reduce((conditions, { type, reason, message }) => {
    const known = conditions.find(each => each.type === type);
    if (known && known.reason === reason && known.message === message) {
      return conditions;
    }
    const time = toMicroTime(now);
    return [
      ...conditions.filter(each => each.type !== type),
      {
        type,
        status: 'True',
        reason,
        message,
        lastUpdateMicroTime: time,
        lastTransitionMicroTime: known?.lastTransitionMicroTime ?? time,
      },
    ];
  }, history);
}

function v1beta1Conditions(
  seen: WrapperObservation,
  record: WrapperRecord,
  current: Stage & { message?: string },
): WrapperCondition[] {
  const history = (seen.wrapper.object.status?.conditions ?? []).filter(
    ({ type }) => record.phase !== 'Queued' || !OF_ONE_ATTEMPT.has(type),
  );
  const hasAllItems = record.phase === 'Running';
  const preemption = record.preemptions?.at(-1);
  const notPlaced = record.ending?.reason === 'Unschedulable';
  return withConditions(
    history,
    [
      { type: 'Init' },
      // One write may pass through several stages.
      ...(current.type === QUEUEING.type ? [] : [QUEUEING]),
      ...(hasAllItems && current.type !== DISPATCHED.type ? [DISPATCHED] : []),
      ...(notPlaced
        ? [{ type: 'PreemptCandidate', reason: 'PodsFailedScheduling' }]
        : []),
      ...(preemption
        ? [
            {
              type: 'Preempted',
              reason: preemption.cause,
              message: preemption.message,
            },
          ]
        : []),
      current,
    ],
    seen.now,
  );
}

const messageOf = (record: WrapperRecord) =>
  record.waiting?.message ?? record.ending?.message ?? record.obstacle;

function v1beta1Status(
  seen: WrapperObservation,
  record: WrapperRecord,
): AppWrapperStatus {
  const { wrapper, pods, firstSeen, now } = seen;
  const before = wrapper.object.status ?? {};
  const current = stageOf(seen, record);
  const message = messageOf(record);
  const report = reportPods(record.phase === 'Queued' ? [] : pods);
  const hasRun = report.running ?? report.Succeeded;
  return {
    state: current.state,
    queuejobstate: current.type,
    message,
    canrun: ['Creating', 'Running'].includes(record.phase) || undefined,
    systempriority:
      Math.min(
        record.priorityCap ?? Infinity,
        wrapper.priority + (record.ageing ?? 0),
      ) || undefined,
    controllerfirsttimestamp: before.controllerfirsttimestamp ?? firstSeen,
    controllerfirstdispatchtimestamp:
      before.controllerfirstdispatchtimestamp ??
      (hasRun ? toMicroTime(now) : undefined),
    ...report,
    conditions: v1beta1Conditions(seen, record, {
      ...current,
      // An ending's words belong to the condition that it leads to.
      message: record.phase === 'Removing' ? undefined : message,
    }),
    mcad: record,
  };
}

/** A v1beta2 wrapper is only ever held. */
function v1beta2Status(
  { wrapper, now }: WrapperObservation,
  record: WrapperRecord,
): AppWrapperStatus {
  const type = 'QuotaReserved';
  const known = wrapper.object.status?.conditions?.find(c => c.type === type);
  const message = messageOf(record);
  return {
    phase: 'Suspended',
    message,
    conditions: [
      {
        type,
        status: 'False',
        reason: record.waiting?.reason,
        message,
        lastTransitionTime: known?.lastTransitionTime ?? toTimestamp(now),
      },
    ],
    mcad: record,
  };
}

/** The whole status of a wrapper whose record is `record`. */
export function dialectStatus(
  seen: WrapperObservation,
  decided: WrapperRecord,
): AppWrapperStatus {
  const record = { ...decided, priorityCap: seen.priorityCap };
  return seen.wrapper.dialect === 'v1beta1'
    ? v1beta1Status(seen, record)
    : v1beta2Status(seen, record);
}
