// A pod that ends is replaced by one with no restarts, so the count must be kept for it.
import { toTimestamp, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import type { RevisionRecord, RevisionStatus } from '../api/statusSchemas';
import { recoveredAt, sicknessOf } from '../fleet/nodeState';
import {
  bringsOldTrouble,
  runsTemplate,
  type Slot,
} from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { containerStatusesOf } from '../pods/podState';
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

/**
 * This canary's ended pods, with those that have just ended. Each end counts as a restart. A sick
 * node gets an entry, with no restarts, even if no pod has ended there.
 */
export function noteEndedPods(
  replicaSet: ReplicaSet,
  revision: RevisionRecord,
  slots: readonly Slot[],
  now: number,
): EndedPod[] {
  const { canaryRevision, endedPods } = replicaSet.status ?? {};
  const stored = canaryRevision === revision.number ? endedPods : [];
  const byNode = new Map(stored?.map(each => [each.node, each]));
  const entryOn = ({ node, pod, content }: Slot, last?: EndedPod) => {
    const { name } = node.metadata;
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
    const isAtRisk = content === 'current' && sicknessOf(node);
    return (
      last ??
      (isAtRisk
        ? { ...entryFor(name, pod, 0, now), reason: 'NodeSick' }
        : undefined)
    );
  };
  const ended = slots.flatMap(slot => {
    const last = byNode.get(slot.node.metadata.name);
    const entry = entryOn(slot, last);
    return entry ? { ...entry, ...excuse(slot, entry.restarts, last) } : [];
  });
  return orderBy(ended, e => [-e.restarts, e.node]).slice(0, MOST_NODES);
}

/** The symptoms on a canary node: those of its pod, added to those of the pods that ended there. */
export function symptomsOn(
  slot: Slot,
  ended: readonly EndedPod[],
): Symptoms | undefined {
  const live = liveSymptoms(slot);
  const last = ended.find(each => each.node === slot.node.metadata.name);
  if (!last?.restarts) return live;
  return {
    startedAt: Date.parse(last.time),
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
export function faultsOn(
  slot: Slot,
  ended: readonly EndedPod[],
): Symptoms | undefined {
  if (sicknessOf(slot.node)) return undefined;
  const symptoms = symptomsOn(slot, ended);
  if (!symptoms) return undefined;
  const { restarts, restartedAt, unreadySince } = symptoms;
  const recovered = recoveredAt(slot.node);
  const last = ended.find(each => each.node === slot.node.metadata.name);
  return {
    ...symptoms,
    restarts: restarts - (last?.excused ?? 0),
    restartedAt:
      last?.excused && Date.parse(restartedAt ?? '') <= recovered
        ? undefined
        : restartedAt,
    unreadySince: unreadySince && Math.max(unreadySince, recovered),
  };
}
