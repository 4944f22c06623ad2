import {
  isCountedTask,
  listOfStage,
  memoizeByObject,
  taskOf,
  viewWrapper,
  type AppWrapper,
} from '@mcad/core';
import { concernOf } from './attention';

/** What counting and sorting need. It is worked out as each version arrives, so no request pays for it. */
export const factsOf = memoizeByObject((object: AppWrapper) => {
  const view = viewWrapper(object);
  const { stage, finishedAt, submitter } = view;
  return {
    stage,
    section: listOfStage(stage),
    priority: view.effectivePriority,
    admittedAt: view.admittedAt ?? '',
    finishedAt,
    concern: concernOf(view),
    submitter,
    isQueuedObject: Boolean(view.kind),
    isTask: Boolean(taskOf(object)),
    isCounted: isCountedTask(object),
  };
});
