import type { AppWrapper, WrapperRecord } from '../appwrapper/api';
import { readWrapper } from '../appwrapper/model';
import type { QueueSummary } from '../queuestatus/api';
import { podPriorityOf } from '../workloads/podPriority';
import {
  RelatedObjects,
  type ObjectsByKind,
} from '../workloads/related/RelatedObjects';

function recording(
  candidate: AppWrapper,
  fields: Partial<WrapperRecord>,
): AppWrapper {
  const { status } = candidate;
  // A record with no priority would pass for an earlier release's.
  const record = status?.mcad ?? { phase: 'Queued', podPriority: { value: 0 } };
  return {
    ...candidate,
    status: { ...status, mcad: { ...record, ...fields } },
  };
}

/** A candidate with the runtimes and the PriorityClass that the controller would record on it. */
export function asRecorded(
  candidate: AppWrapper,
  related: ObjectsByKind,
  { settings }: QueueSummary,
): AppWrapper {
  const runtimes = new RelatedObjects(related).runtimesOf(
    readWrapper(candidate),
  );
  const whole = runtimes ? recording(candidate, { runtimes }) : candidate;
  const classes = new Map(Object.entries(settings?.priorityClasses ?? {}));
  const podPriority = podPriorityOf(readWrapper(whole), classes);
  return podPriority?.className
    ? recording(whole, { phase: 'Queued', podPriority })
    : whole;
}
