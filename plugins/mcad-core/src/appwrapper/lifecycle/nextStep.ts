import { stepCreating } from './creating';
import { stepQueued } from './queued';
import { stepRemoving } from './removing';
import { stepRunning } from './running';
import type { WrapperObservation, WrapperStep } from './step';
import { REQUESTED, startRemoving, write } from './transitions';

const OUT_OF_THE_QUEUE = ['Creating', 'Running', 'Finished'];

/** Follows pods that were still leaving at the end; after that, the counts are history. */
function stepFinished(seen: WrapperObservation): WrapperStep {
  const { record, object } = seen.wrapper;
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
