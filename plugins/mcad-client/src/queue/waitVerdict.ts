import {
  FINAL_STAGES,
  readWrapper,
  viewWrapper,
  type AppWrapper,
  type WrapperView,
} from '@mcad/core';

/** What a person can wait for. */
export type WaitGoal =
  | 'finished'
  | 'completed'
  | 'failed'
  | 'admitted'
  | 'running'
  | 'held'
  | 'deleted';

/** `missed`: it has failed, or has ended or gone without reaching the goal. */
export type WaitVerdict = 'met' | 'missed' | 'waiting';

const MET_AT: Record<WaitGoal, WrapperView['stage'][]> = {
  finished: ['Completed'],
  completed: ['Completed'],
  failed: ['Failed'],
  admitted: ['Starting', 'Unknown', 'Running', 'Finishing', 'Completed'],
  running: ['Running', 'Finishing', 'Completed'],
  held: ['On hold'],
  deleted: [],
};

/** How a wait stands, given the last that was seen of the wrapper. */
export function waitVerdict(
  goal: WaitGoal,
  { object, gone }: { object: AppWrapper; gone: boolean },
): WaitVerdict {
  if (goal === 'deleted') return gone ? 'met' : 'waiting';
  const { stage } = viewWrapper(object);
  const { requeueRequested, suspended } = readWrapper(object);
  const hasEnded = FINAL_STAGES.includes(stage);
  // Until the controller has acted on a request, the status is that of the attempt before.
  const isOvertaken =
    requeueRequested || (suspended && !hasEnded && stage !== 'On hold');
  if (!isOvertaken && MET_AT[goal].includes(stage)) return 'met';
  return gone || (hasEnded && !isOvertaken) ? 'missed' : 'waiting';
}
