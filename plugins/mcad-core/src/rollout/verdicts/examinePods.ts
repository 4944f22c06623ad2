import {
  calmAt,
  describeExit,
  describeUnready,
  isFaltering,
  symptomsOf,
  type Symptoms,
} from '../canary/podSymptoms';
import type { RolloutCause } from '../conditions';
import { isNodeDown, recoveredAt, sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import type { Slot } from '../fleet/slots';
import { isServing } from '../pods/podState';
import { ROUNDING } from '../snapshot';
import type { Safeguards } from './safeguards';

function startLimits(pod: Symptoms, limits: Safeguards, since: number) {
  const { unreadySince, startError, where } = pod;
  if (unreadySince === undefined) return [];
  const from = Math.max(unreadySince, since) + ROUNDING;
  const unready = {
    at: from + limits.maxUnready,
    reason: 'NotReadyInTime',
    message: describeUnready(pod, limits.maxUnready),
  };
  if (!startError) return [unready];
  const at = from + limits.startGrace;
  const message = `Pod ${where} cannot start with reason: ${startError}`;
  return [{ at, reason: startError, message }, unready];
}

/** Examines the active revision's pods, but for those on sick nodes. Nothing before `since` is held against one. */
export function examinePods(
  { strategy: { safeguards }, now }: Observed,
  slots: readonly Slot[],
  since: number,
) {
  /** By node, why its pod is broken. */
  const broken = new Map<string, RolloutCause>();
  /** The nodes whose pod is ready, as a crashing one is between its crashes. */
  const shaky = new Set<string>();
  const deadlines: number[] = [];
  for (const { node, name, pod, content, health } of slots) {
    if (!pod || content !== 'current' || health === 'excused') continue;
    if (!isFaltering(pod, safeguards, now)) continue;
    if (isNodeDown(node) || sicknessOf(node)) continue;
    const symptoms = symptomsOf(pod);
    const { restarts, restartedAt = '', restartReason, where } = symptoms;
    const from = Math.max(since, recoveredAt(node));
    const limits = startLimits(symptoms, safeguards, from);
    const isLooping =
      restarts > safeguards.maxRestarts && Date.parse(restartedAt) >= since;
    const message = `Pod ${where} keeps restarting${describeExit(symptoms)}`;
    const cause = isLooping
      ? { reason: restartReason, message }
      : limits.find(({ at }) => now >= at);
    if (cause) broken.set(name, cause);
    if (isServing(pod)) shaky.add(name);
    deadlines.push(calmAt(pod, safeguards), ...limits.map(({ at }) => at));
  }
  return { broken, shaky, deadlines };
}
