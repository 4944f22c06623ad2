import { controllerOf, hasPodEnded, trueCondition, type Pod } from '../../kube';
import { containerStatusesOf } from '../pods/podState';
import type { JobPodEnd } from './findings';

/** The kubelet's reasons for ending a pod that did nothing wrong. */
const DISRUPTIONS = /^(Evicted|Preempting|Terminated|NodeShutdown|OutOf.*)$/;

/** The job that a pod is part of: its wrapper, or else its Job. */
export function jobOfPod(pod: Pod, wrapperKey?: string): string | undefined {
  const owner = controllerOf(pod);
  return wrapperKey ?? (owner?.kind === 'Job' ? owner.uid : undefined);
}

/** How a job's pod ended, if it did so by itself. `now` stands in for a missing time. */
export function jobPodEnd(
  pod: Pod,
  job: string,
  now: number,
): JobPodEnd | undefined {
  const { metadata, spec, status = {} } = pod;
  const wasDisrupted =
    metadata.deletionTimestamp ||
    trueCondition(status.conditions, 'DisruptionTarget') ||
    DISRUPTIONS.test(status.reason ?? '');
  if (!hasPodEnded(pod) || !spec.nodeName || wasDisrupted) return undefined;
  const finishedAt = containerStatusesOf(pod)
    .flatMap(each => each.state?.terminated?.finishedAt ?? [])
    .sort()
    .at(-1);
  return {
    job,
    pod: metadata.uid,
    node: spec.nodeName,
    startedAt: Date.parse(status.startTime ?? metadata.creationTimestamp),
    endedAt: finishedAt ? Date.parse(finishedAt) : now,
    failed: status.phase === 'Failed',
  };
}
