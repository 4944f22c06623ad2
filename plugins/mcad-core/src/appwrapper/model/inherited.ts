// Reads the status that another controller of this API left as a record of our own.
import { trueCondition, type Condition } from '../../kube';
import type {
  AppWrapper,
  AppWrapperStatus,
  Ending,
  RecordedItem,
  WrapperRecord,
} from '../api';
import type { Item } from './items';
import { restoredRecord } from './restored';
import { usedElsewhere } from './usedElsewhere';

type Origin = NonNullable<WrapperRecord['inherited']>;
type Stage = Pick<WrapperRecord, 'phase' | 'ending'>;

const ending = (result: Ending['result'], message: string): Ending => ({
  result,
  reason: 'TakenOver',
  message,
});

const SUCCEEDED = ending('Succeeded', 'It completed under another controller.');
const FAILED = ending('Failed', 'It failed under another controller.');
export const INTERRUPTED = ending(
  'Requeued',
  'Another controller was creating or removing its items, so it starts afresh.',
);

function conditionOf(status: AppWrapperStatus, type: string) {
  return status.conditions?.findLast(each => each.type === type);
}

function timeOf(status: AppWrapperStatus, type: string): string | undefined {
  const { lastTransitionTime, lastUpdateMicroTime } =
    conditionOf(status, type) ?? {};
  return lastTransitionTime ?? lastUpdateMicroTime ?? undefined;
}

const isDeployed = (status: AppWrapperStatus) =>
  trueCondition(status.conditions as Condition[], 'ResourcesDeployed');

function v1beta2Stage(status: AppWrapperStatus): Stage | undefined {
  switch (status.phase) {
    case 'Resuming':
    case 'Running':
      return { phase: 'Running' };
    case 'Resetting':
      return { phase: 'Resetting', ending: INTERRUPTED };
    case 'Suspending':
    case 'Terminating':
      return { phase: 'Removing', ending: INTERRUPTED };
    case 'Succeeded':
      return { phase: 'Finished', ending: SUCCEEDED };
    case 'Failed':
      return {
        phase: isDeployed(status) ? 'Kept' : 'Finished',
        ending: FAILED,
      };
    default:
      return undefined;
  }
}

function v1beta1Stage(status: AppWrapperStatus): Stage | undefined {
  switch (status.state) {
    case 'Running':
    case 'RunningHoldCompletion':
      return { phase: 'Running' };
    case 'Completed':
      return { phase: 'Finished', ending: SUCCEEDED };
    case 'Failed':
    case 'Deleted':
      return { phase: 'Finished', ending: FAILED };
    default:
      return status.canrun ? { phase: 'Running' } : undefined;
  }
}

/** Whether the other controller had made every item, and meant to keep them. */
export function wasWhollyDeployed({ status = {} }: AppWrapper): boolean {
  if (status.phase) return status.phase === 'Running';
  if (status.step) return status.step === 'created';
  return status.canrun === true && status.state !== 'Pending';
}

function originOf({ spec, status = {} }: AppWrapper): Origin {
  if (!spec.resources) return 'AppWrapper';
  return (status.step ?? status.transitions) ? 'MCADv2' : 'MCADv1';
}

function recordedItems(object: AppWrapper, items: Item[]): RecordedItem[] {
  // MCAD v1 cut the names of what it made.
  const longest = originOf(object) === 'MCADv1' ? 63 : undefined;
  return items.map(({ manifest: { apiVersion, kind, metadata } }, index) => ({
    apiVersion,
    kind,
    name:
      object.status?.componentStatus?.[index]?.name ||
      metadata?.name?.slice(0, longest) ||
      `${metadata?.generateName}unknown`,
  }));
}

function retriesOf({ spec, status = {} }: AppWrapper): number | undefined {
  return (
    status.resettingCount ||
    status.restarts ||
    status.numberOfRequeueings ||
    Math.max(0, spec.schedulingSpec?.requeuing?.numRequeuings ?? 0) ||
    undefined
  );
}

function timesOf({ metadata, status = {} }: AppWrapper, stage: Stage) {
  const admittedAt =
    status.dispatchTimestamp ??
    timeOf(status, 'Dispatched') ??
    timeOf(status, 'ResourcesDeployed') ??
    metadata.creationTimestamp;
  const endedAt = ['Completed', 'Failed']
    .concat(stage.ending === FAILED ? 'Unhealthy' : 'QuotaReserved')
    .map(type => timeOf(status, type))
    .find(Boolean);
  const hasEnded = stage.ending && stage.ending !== INTERRUPTED;
  return {
    admittedAt,
    startedAt: status.controllerfirstdispatchtimestamp ?? undefined,
    finishedAt: hasEnded ? endedAt : undefined,
  };
}

/** The record of a wrapper that has none stored. */
export function inheritedRecord(
  object: AppWrapper,
  items: Item[],
): WrapperRecord {
  const { spec, status } = object;
  if (!status)
    return (
      restoredRecord(object) ?? { phase: 'Queued', ...usedElsewhere(object) }
    );
  const stage = spec.resources ? v1beta1Stage(status) : v1beta2Stage(status);
  const retries = retriesOf(object);
  if (!stage) return { phase: 'Queued', retries };
  const wasCleared =
    conditionOf(status, 'ResourcesDeployed')?.status === 'False';
  return {
    ...stage,
    ...timesOf(object, stage),
    inherited: originOf(object),
    attempts: (retries ?? 0) + 1,
    retries,
    items:
      stage.phase === 'Finished' && wasCleared
        ? undefined
        : recordedItems(object, items),
    // We did not see it start, so a lack of pods gets the whole grace from when we see that.
    placed: true,
    ready: true,
  };
}
