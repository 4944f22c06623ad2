import { stepCreating } from './creating';
import { stepQueued } from './queued';
import { stepRemoving } from './removing';
import { stepRunning } from './running';
import type { WrapperObservation, WrapperStep } from './step';
import {
  digestOfItems,
  MENDED,
  requeue,
  REQUESTED,
  startRemoving,
  write,
} from './transitions';

const OUT_OF_THE_QUEUE = ['Creating', 'Running', 'Finished'];

function stepFinished(seen: WrapperObservation): WrapperStep {
  const { record, object } = seen.wrapper;
  if (
    record.itemsDigest &&
    record.itemsDigest !== digestOfItems(seen.wrapper)
  ) {
    return requeue(seen, MENDED);
  }
  // Pods that were still leaving at the end are followed; after that, the counts are history.
  const countedLivePods = object.status?.pending || object.status?.running;
  return countedLivePods ? write(seen, record, 'coalesce') : { do: 'rest' };
}

/** Decides the one thing to do next for a wrapper. */
export function nextWrapperStep(seen: WrapperObservation): WrapperStep {
  const { foreign, object, record, requeueRequested } = seen.wrapper;
  // Deletion is garbage collection's work.
  if (foreign || object.metadata.deletionTimestamp) return { do: 'rest' };
  if (requeueRequested && OUT_OF_THE_QUEUE.includes(record.phase)) {
    return startRemoving(seen, record, REQUESTED);
  }
  switch (record.phase) {
    case 'Queued':
      return stepQueued(seen);
    case 'Creating':
      return stepCreating(seen);
    case 'Running':
      return stepRunning(seen);
    case 'Removing':
      return stepRemoving(seen);
    case 'Finished':
      return stepFinished(seen);
    default:
      // A later release wrote this phase.
      return { do: 'rest' };
  }
}
