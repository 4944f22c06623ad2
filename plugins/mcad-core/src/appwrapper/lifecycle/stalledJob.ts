// Kubernetes' Job controller remembers by name which pods it has asked for. A Job that takes the
// name of one whose pod was still on its way waits for that pod, and never makes its own.
import { toMicroTime } from '../../kube';
import type { WrapperRecord } from '../api';
import { podsByItem, totalPods } from '../model';
import { storedTime } from './clocks';
import { named } from './messages';
import type { WrapperObservation } from './step';
import { endAttempt } from './transitions';

const STALLED_AFTER_MS = 10_000;
/** The Job controller forgets only if it gets to look at the name while no Job has it. */
const NAME_RESTS_MS = 3000;
/** A Job whose pods are refused looks the same, and is not helped. */
const MOST_IN_A_ROW = 2;

function mayBeStalled({
  placed,
  attempts = 0,
  earlierAttempts,
}: WrapperRecord) {
  const latest = earlierAttempts?.slice(-MOST_IN_A_ROW) ?? [];
  const stalls = latest.filter(({ reason }) => reason === 'JobStalled');
  return !placed && attempts > 1 && stalls.length < MOST_IN_A_ROW;
}

/** A fresh start deletes every item, and must cost no work. */
function hasBegun({ pods }: WrapperObservation, { items }: WrapperRecord) {
  return (
    pods.some(({ status }) => (status?.phase ?? 'Pending') !== 'Pending') ||
    items?.some(({ outcome }) => outcome)
  );
}

function firstIdleJob(seen: WrapperObservation, record: WrapperRecord) {
  const pods = podsByItem(seen.wrapper, seen.pods);
  for (const [index, item] of seen.wrapper.items.entries()) {
    const [sighting, recorded] = [seen.sightings[index], record.items?.[index]];
    const reusesName = item.manifest.metadata?.name;
    if (sighting?.is !== 'present' || !recorded || !reusesName) continue;
    const since = item.adapter.idleSince?.(sighting.object);
    const lacksPods = totalPods(item.inferred) > 0 && !pods[index]?.length;
    if (since && lacksPods) return { recorded, since };
  }
  return undefined;
}

/** When to create the items again, in the same room. */
export function stalledJob(seen: WrapperObservation, record: WrapperRecord) {
  if (!mayBeStalled(record) || hasBegun(seen, record)) return undefined;
  const job = firstIdleJob(seen, record);
  if (!job) return undefined;
  const message = `${named(job.recorded)} has made no pod, which can happen to a Job whose name has just been used. It starts afresh, and uses no retry.`;
  const since = Math.max(
    Date.parse(job.since),
    storedTime(seen, record.startedAt ?? record.admittedAt),
  );
  return {
    at: since + STALLED_AFTER_MS,
    act: () =>
      endAttempt(seen, record, {
        phase: 'Resetting',
        ending: { result: 'Requeued', reason: 'JobStalled', message },
        removingSince: toMicroTime(seen.now),
      }),
  };
}

/** For the step that finds the items gone: until when a stalled Job's name must stay free. */
export function endOfNameRest({
  wrapper: { record },
  now,
}: WrapperObservation) {
  return record.removingSince && record.ending?.reason === 'JobStalled'
    ? toMicroTime(now + NAME_RESTS_MS)
    : undefined;
}
