// The first steps with a wrapper that another controller of this API left behind.
import { toMicroTime } from '../../kube';
import type { RecordedItem, WrapperRecord } from '../api';
import { INTERRUPTED, wasWhollyDeployed, type Wrapper } from '../model';
import { isOwnItem, liveItem } from './itemOutcomes';
import type { WrapperObservation, WrapperStep } from './step';
import { startRemoving, write } from './transitions';

/** Nothing would ever remove these, and a deleted wrapper would stay. */
export const OLD_FINALIZERS = [
  'workload.codeflare.dev/finalizer',
  'workload.codeflare.dev/finalizer_dispatcher',
  'workload.codeflare.dev/finalizer_runner',
];

/** Undefined when the wrapper has none of these. */
export function dropFinalizers({ object }: Wrapper, unwanted: string[]) {
  const { finalizers: all = [] } = object.metadata;
  const finalizers = all.filter(each => !unwanted.includes(each));
  return finalizers.length < all.length
    ? ({ do: 'setFinalizers', finalizers } as const)
    : undefined;
}

function recordDeployed(seen: WrapperObservation, record: WrapperRecord) {
  const { object } = seen.wrapper;
  const isWhole = record.items?.every(item => item.uid);
  const isLeaving = object.status?.step === 'deleting';
  if (isLeaving || !(isWhole || wasWhollyDeployed(object))) {
    return startRemoving(seen, record, INTERRUPTED);
  }
  const startedAt = record.startedAt ?? toMicroTime(seen.now);
  const message = 'It was taken over as it runs.';
  const event = { type: 'Normal', reason: 'TakenOver', message } as const;
  return { ...write(seen, { ...record, startedAt }, 'report'), event };
}

/** Records which objects its items are. It changes none of them. */
export function stepTakingOver(seen: WrapperObservation): WrapperStep {
  const { record: inherited } = seen.wrapper;
  const items: RecordedItem[] = [];
  for (const [index, item] of (inherited.items ?? []).entries()) {
    const sighting = seen.sightings[index] ?? { is: 'unknown' };
    if (sighting.is === 'unknown') return { do: 'lookUp', index };
    if (sighting.is === 'awaited' || sighting.is === 'refused')
      return { do: 'rest' };
    const object = liveItem(seen, index);
    const unowned = (object && !isOwnItem(seen, object)) || undefined;
    items.push({ ...item, uid: object?.metadata.uid, unowned });
  }
  const record = { ...inherited, items };
  if (record.phase === 'Running') return recordDeployed(seen, record);
  const now = toMicroTime(seen.now);
  const since =
    record.phase === 'Kept'
      ? { finishedAt: record.finishedAt ?? now }
      : { removingSince: now };
  return write(seen, { ...record, ...since }, 'report');
}
