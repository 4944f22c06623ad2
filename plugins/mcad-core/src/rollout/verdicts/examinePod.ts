import { formatDuration } from '../../kube';
import { ROUNDING } from '../canary/judgeCanary';
import {
  calmAt,
  describeExit,
  isFaltering,
  symptomsOf,
  type Symptoms,
} from '../canary/podSymptoms';
import type { Cause } from '../conditions';
import { isNodeDown, recoveredAt, sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import type { Slot } from '../fleet/surveyFleet';
import { isServing, restartsOf } from '../pods/podState';
import type { Safeguards } from './safeguards';

/** Why a pod is broken. */
export type Complaint = Cause;

/** How a pod of the active revision is doing. */
export interface Examination {
  complaint?: Complaint;
  /** It is ready, but so is a crashing pod between its crashes. */
  isShaky?: boolean;
  /** When time alone could change this. */
  deadlines: number[];
}

function startLimits(pod: Symptoms, limits: Safeguards, since: number) {
  const { unreadySince, startError, where } = pod;
  if (unreadySince === undefined) return [];
  const from = Math.max(unreadySince, since) + ROUNDING;
  const unready = {
    at: from + limits.maxUnready,
    reason: 'NotReadyInTime',
    message: `Pod ${where} was not Ready within ${formatDuration(limits.maxUnready)}`,
  };
  if (!startError) return [unready];
  const message = `Pod ${where} cannot start with reason: ${startError}`;
  return [
    { at: from + limits.startGrace, reason: startError, message },
    unready,
  ];
}

/** Examines a node's pod, unless the node itself is sick. Nothing before `since` is held against it. */
export function examinePod(
  { strategy: { safeguards }, now }: Observed,
  { node, pod, content, health }: Slot,
  since: number,
): Examination {
  const isCleared =
    !pod ||
    content !== 'current' ||
    (isServing(pod) && restartsOf(pod) === 0) ||
    health === 'excused' ||
    isNodeDown(node) ||
    sicknessOf(node) !== undefined;
  if (isCleared || !isFaltering(pod, safeguards, now)) return { deadlines: [] };
  const symptoms = symptomsOf(pod);
  const { restarts, restartedAt = '', restartReason, where } = symptoms;
  const from = Math.max(since, recoveredAt(node));
  const limits = startLimits(symptoms, safeguards, from);
  const isLooping =
    restarts > safeguards.maxRestarts && Date.parse(restartedAt) >= since;
  const overdue = limits.find(({ at }) => now >= at);
  const complaint = isLooping
    ? {
        reason: restartReason,
        message: `Pod ${where} keeps restarting${describeExit(symptoms)}`,
      }
    : overdue && { reason: overdue.reason, message: overdue.message };
  return {
    complaint,
    isShaky: isServing(pod),
    deadlines: [calmAt(pod, safeguards), ...limits.map(({ at }) => at)],
  };
}
