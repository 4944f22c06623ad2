// The status fields that clients of v1beta2 read, Kueue among them.
import { toTimestamp } from '../../kube';
import type {
  AppWrapperStatus,
  RecordedItem,
  WrapperCondition,
  WrapperRecord,
} from '../api';
import type {
  JobConditionReason,
  JobConditionType,
} from '../api/conditionGuide';
import { countPods } from './podCounts';
import type { WrapperObservation } from './step';

interface Fact {
  type: JobConditionType;
  /** Undefined for `Unknown`. */
  holds?: boolean;
  reason: string;
  message?: string;
}

const UNHEALTHY_REASONS: Record<string, JobConditionReason> = {
  InvalidItem: 'CreateFailed',
  ItemRefused: 'CreateFailed',
  ItemDeleted: 'MissingComponent',
  OutcomeUnknown: 'MissingComponent',
  ItemFailed: 'FailedComponent',
  PodsFailed: 'FoundFailedPods',
  NodeUnhealthy: 'AutopilotNoExecute',
  TooFewPods: 'InsufficientPodsReady',
  JobStalled: 'InsufficientPodsReady',
  PodsLost: 'InsufficientPodsReady',
  TimeLimit: 'TimeLimitExceeded',
};

function phaseOf({ phase, ending }: WrapperRecord): string {
  switch (phase) {
    case 'Queued':
      return 'Suspended';
    case 'Creating':
      return 'Resuming';
    case 'Running':
    case 'Resetting':
      return phase;
    default:
      return ending?.result === 'Requeued'
        ? 'Suspending'
        : (ending?.result ?? 'Failed');
  }
}

const isDeployed = ({ items, phase, removingSince }: WrapperRecord) =>
  items !== undefined && (phase !== 'Resetting' || removingSince !== undefined);

function toConditions(
  facts: Fact[],
  before: WrapperCondition[] | undefined,
  now: number,
) {
  return facts.map(
    ({ type, holds, reason, message = '' }): WrapperCondition => {
      const status = { true: 'True', false: 'False', undefined: 'Unknown' }[
        `${holds}`
      ];
      const known = before?.find(
        each => each.type === type && each.status === status,
      );
      const lastTransitionTime = known?.lastTransitionTime ?? toTimestamp(now);
      return { type, status, reason, message, lastTransitionTime };
    },
  );
}

/** Kueue holds quota for as long as this is true, so it lasts until the pods are gone. */
function quotaReserved(record: WrapperRecord, phase: string): Fact {
  const holds =
    phase !== 'Succeeded' && !['Queued', 'Finished'].includes(record.phase);
  const { reason = phase, message } = record.waiting ?? {};
  return { type: 'QuotaReserved', holds, reason, message };
}

function podsReady(
  seen: WrapperObservation,
  record: WrapperRecord,
  phase: string,
): Fact {
  const type = 'PodsReady';
  if (phase !== 'Running') return { type, holds: false, reason: phase };
  const { healthy, needed } = countPods({ ...seen, record });
  const holds = healthy >= needed;
  return {
    type,
    holds,
    reason: holds ? 'SufficientPodsReady' : 'InsufficientPodsReady',
  };
}

function unhealthy(
  record: WrapperRecord,
  phase: string,
  before?: WrapperCondition,
): Fact {
  const type = 'Unhealthy';
  const { reason = '', message } = record.ending ?? {};
  if (phase === 'Failed' || phase === 'Resetting') {
    const cause = UNHEALTHY_REASONS[reason] ?? before?.reason ?? phase;
    return { type, holds: true, reason: cause, message };
  }
  if (record.failingSince)
    return { type, holds: true, reason: 'FoundFailedPods' };
  const hasRecovered =
    phase === 'Running' && before?.reason?.startsWith('Found');
  return {
    type,
    holds: false,
    reason: hasRecovered ? 'FoundNoFailedPods' : phase,
  };
}

function deletingResources(
  record: WrapperRecord,
  before?: WrapperCondition,
): Fact[] {
  const type = 'DeletingResources';
  if (record.phase === 'Kept') {
    return [
      {
        type,
        holds: false,
        reason: 'DeletionPaused',
        message: record.obstacle,
      },
    ];
  }
  if (record.removingSince)
    return [{ type, holds: true, reason: 'DeletionInitiated' }];
  return before ? [{ type, holds: false, reason: 'DeletionComplete' }] : [];
}

/** True until the wrapper is admitted again. */
function preempted(record: WrapperRecord): Fact[] {
  const latest = record.preemptions?.at(-1);
  if (!latest) return [];
  const holds = record.admittedAt
    ? record.admittedAt <= latest.time
    : record.earlierAttempts?.at(-1)?.reason === 'Preempted';
  return [
    { type: 'Preempted', holds, reason: latest.cause, message: latest.message },
  ];
}

function componentFact(record: WrapperRecord, item?: RecordedItem): Fact {
  const type = 'ResourcesDeployed';
  if (!isDeployed(record) || item?.gone || item?.outcome === 'Deleted') {
    // The API spells it so.
    return { type, holds: false, reason: 'CompononetDeleted' };
  }
  if (item?.uid)
    return { type, holds: true, reason: 'ComponentCreatedSuccessfully' };
  return record.obstacle || record.ending?.reason === 'ItemRefused'
    ? { type, holds: false, reason: 'ComponentCreationErrored' }
    : { type, reason: 'ComponentCreationInitiated' };
}

/** Kueue indexes this by component, and reads the pod sets while the wrapper is suspended. */
function componentStatus(
  { wrapper, now }: WrapperObservation,
  record: WrapperRecord,
) {
  const { spec, status } = wrapper.object;
  return spec.components?.map(({ template }, index) => {
    const before = status?.componentStatus?.[index];
    const item = record.items?.[index];
    const wasMade = item ?? before?.conditions?.length;
    return {
      apiVersion: template.apiVersion,
      kind: template.kind,
      name: item?.name ?? template.metadata?.name ?? before?.name ?? '',
      // Kueue stops work whose pod sets change under it.
      podSets:
        (wrapper.record.items && before?.podSets) ??
        wrapper.items[index]?.component?.podSets ??
        [],
      conditions: wasMade
        ? toConditions([componentFact(record, item)], before?.conditions, now)
        : undefined,
    };
  });
}

export function v1beta2Status(
  seen: WrapperObservation,
  record: WrapperRecord,
): AppWrapperStatus {
  const { conditions } = seen.wrapper.object.status ?? {};
  const known = (type: string) => conditions?.find(each => each.type === type);
  const phase = seen.wrapper.object.metadata.deletionTimestamp
    ? 'Terminating'
    : phaseOf(record);
  const facts: Fact[] = [
    quotaReserved(record, phase),
    { type: 'ResourcesDeployed', holds: isDeployed(record), reason: phase },
    podsReady(seen, record, phase),
    unhealthy(record, phase, known('Unhealthy')),
    ...deletingResources(record, known('DeletingResources')),
    ...preempted(record),
  ];
  return {
    phase,
    resettingCount: record.retries ?? 0,
    conditions: toConditions(facts, conditions, seen.now),
    componentStatus: componentStatus(seen, record),
  };
}
