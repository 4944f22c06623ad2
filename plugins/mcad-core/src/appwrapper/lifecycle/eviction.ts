import { toMicroTime } from '../../kube';
import type { Ending, WrapperRecord } from '../api';
import { boundedMessage } from './messages';
import type { Eviction, WrapperObservation, WriteStatus } from './step';
import { startRemoving } from './transitions';

const PREEMPTIONS_KEPT = 10;

/** Gives a wrapper's room up for another. It keeps its place, and uses no retry. One that has failed keeps its `ending`. */
export function evict(
  seen: WrapperObservation,
  record: WrapperRecord,
  eviction: Eviction,
  ending?: Ending,
): WriteStatus {
  const message = boundedMessage(eviction.message);
  const preemptions = [
    ...(record.preemptions ?? []),
    { ...eviction, message, time: toMicroTime(seen.now) },
  ];
  return startRemoving(
    seen,
    {
      ...record,
      preemptions: preemptions.slice(-PREEMPTIONS_KEPT),
      preemptionCount: (record.preemptionCount ?? 0) + 1,
    },
    ending ?? { result: 'Requeued', reason: 'Preempted', message },
  );
}
