// A pod that ends is replaced by one with no restarts, so the count must be kept for it.
import { toTimestamp, type Pod } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';
import { recoveredAt, sicknessOf } from '../fleet/nodeState';
import type { Slot } from '../fleet/slots';
import { orderBy } from '../ordering';
import { bringsOldTrouble, containerStatusesOf } from '../pods/podState';
import { runsTemplate, type KeptRevision } from '../revisions/replicaSets';
import { symptomsOf, type Symptoms } from './podSymptoms';

/** The last canary pod to end on a node, with the restarts of all that did. */
export type EndedPod = NonNullable<RevisionStatus['endedPods']>[number];

/** Keeps the status small. One node is enough for a verdict. */
const MOST_NODES = 50;

function whyEnded(pod: Pod): string {
  const exit = containerStatusesOf(pod).find(
    c => c.state?.terminated?.exitCode,
  );
  return pod.status?.reason || exit?.state?.terminated?.reason || 'PodEnded';
}

const liveSymptoms = ({ pod, content }: Slot) =>
  pod && content === 'current' ? symptomsOf(pod) : undefined;

/** The restarts from before a sickness that is new to the record. */
function restartsBefore(since: string, slot: Slot, last?: EndedPod): number {
  const { restarts = 0, restartedAt = '' } = liveSymptoms(slot) ?? {};
  const live = restartedAt < since ? restarts : 0;
  return Math.max(0, (last?.restarts ?? 0) + live - (last?.excused ?? 0));
}

/** A node's count stands still while it is sick: whatever comes on top is excused. */
function excuse(slot: Slot, ended: number, last?: EndedPod) {
  const { restarts = 0, restartedAt = '' } = liveSymptoms(slot) ?? {};
  const total = ended + restarts;
  const sickness = sicknessOf(slot.node);
  // A restart may be reported together with the recovery.
  const isNewer = Date.parse(restartedAt) > recoveredAt(slot.node);
  const counted = sickness
    ? (last?.counted ?? restartsBefore(sickness.since, slot, last))
    : undefined;
  const held = counted ?? (isNewer ? undefined : last?.counted);
  const excused = held === undefined ? (last?.excused ?? 0) : total - held;
  return {
    counted,
    excused: Math.max(0, Math.min(excused, total)) || undefined,
  };
}

function entryFor(node: string, pod: Pod, restarts: number, now: number) {
  const { name, uid } = pod.metadata;
  const time = toTimestamp(now);
  return { node, pod: name, uid, restarts, reason: whyEnded(pod), time };
}

/** Those on record, unless they are of an earlier canary. */
export function storedEndedPods({ replicaSet, revision }: KeptRevision) {
  const { canaryRevision, endedPods = [] } = replicaSet.status ?? {};
  return canaryRevision === revision.number ? endedPods : [];
}

/**
 * This canary's ended pods, with those that have just ended. Each end counts as a restart. A sick
 * node gets an entry, with no restarts, even if no pod has ended there.
 */
export function noteEndedPods(
  { replicaSet, revision }: KeptRevision,
  slots: readonly Slot[],
  now: number,
): EndedPod[] {
  const stored = storedEndedPods({ replicaSet, revision });
  const byNode = new Map(stored.map(each => [each.node, each]));
  const entryOn = ({ node, name, pod, content }: Slot, last?: EndedPod) => {
    if (!pod) return last;
    const isNews =
      content === 'ended' &&
      !(last?.restarts && pod.metadata.uid === last.uid) &&
      runsTemplate(pod, replicaSet) &&
      !bringsOldTrouble(pod, revision);
    if (isNews) {
      const restarts = (last?.restarts ?? 0) + symptomsOf(pod).restarts + 1;
      return entryFor(name, pod, restarts, now);
    }
    if (last || content !== 'current' || !sicknessOf(node)) return last;
    return { ...entryFor(name, pod, 0, now), reason: 'NodeSick' };
  };
  const ended = slots.flatMap(slot => {
    const last = byNode.get(slot.name);
    const entry = entryOn(slot, last);
    return entry ? { ...entry, ...excuse(slot, entry.restarts, last) } : [];
  });
  return orderBy(ended, e => [-e.restarts, e.node]).slice(0, MOST_NODES);
}

/** The symptoms on a canary node: those of its pod, added to those of the `last` that ended there. */
export function symptomsOn(slot: Slot, last?: EndedPod): Symptoms | undefined {
  const live = liveSymptoms(slot);
  if (!last?.restarts) return live;
  return {
    startedAt: Date.parse(last.time),
    exitCode: undefined,
    unreadySince: undefined,
    startError: undefined,
    isBeingCreated: false,
    ...live,
    where: `${last.pod} on ${last.node}`,
    pod: last.pod,
    restarts: last.restarts + (live?.restarts ?? 0),
    restartReason: live?.restarts ? live.restartReason : last.reason,
    restartedAt: live?.restartedAt ?? last.time,
  };
}

/**
 * The symptoms that can fail a canary. Whether the version or the node is to blame for a sick node
 * is for a person to say, so what happens there only pauses it.
 */
export function faultsOn(slot: Slot, last?: EndedPod): Symptoms | undefined {
  const symptoms = symptomsOn(slot, last);
  if (!symptoms || sicknessOf(slot.node)) return undefined;
  const { restarts, restartedAt, unreadySince } = symptoms;
  const recovered = recoveredAt(slot.node);
  const isExcused = last?.excused && Date.parse(restartedAt ?? '') <= recovered;
  return {
    ...symptoms,
    restarts: restarts - (last?.excused ?? 0),
    restartedAt: isExcused ? undefined : restartedAt,
    unreadySince: unreadySince && Math.max(unreadySince, recovered),
  };
}
