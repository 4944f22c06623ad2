// Reads the status that another controller of this API left as a record of our own.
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
type TakeOverPoint = Pick<WrapperRecord, 'phase' | 'ending'>;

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

const RUNNING: TakeOverPoint = { phase: 'Running' };

/** By v1beta2's `phase`, or v1beta1's `state`. With any other, it is queued. */
const POINTS: Record<string, TakeOverPoint> = {
  Resuming: RUNNING,
  Running: RUNNING,
  RunningHoldCompletion: RUNNING,
  Resetting: { phase: 'Resetting', ending: INTERRUPTED },
  Suspending: { phase: 'Removing', ending: INTERRUPTED },
  Terminating: { phase: 'Removing', ending: INTERRUPTED },
  Succeeded: { phase: 'Finished', ending: SUCCEEDED },
  Completed: { phase: 'Finished', ending: SUCCEEDED },
  Failed: { phase: 'Finished', ending: FAILED },
  Deleted: { phase: 'Finished', ending: FAILED },
};

function takeOverPoint({ spec, status = {} }: AppWrapper) {
  if (spec.resources)
    return POINTS[status.state ?? ''] ?? (status.canrun ? RUNNING : undefined);
  const isDeployed =
    conditionOf(status, 'ResourcesDeployed')?.status === 'True';
  return status.phase === 'Failed' && isDeployed
    ? ({ phase: 'Kept', ending: FAILED } as const)
    : POINTS[status.phase ?? ''];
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

function timesOf({ metadata, status = {} }: AppWrapper, stage: TakeOverPoint) {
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
  const { status } = object;
  if (!status)
    return (
      restoredRecord(object) ?? { phase: 'Queued', ...usedElsewhere(object) }
    );
  const stage = takeOverPoint(object);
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
