// A pod that ends is replaced by one with no restarts, so the count must be kept for it.
import { toTimestamp, type Pod } from '../../kube';
import type { ExtendedDaemonSetReplicaSet as ReplicaSet } from '../api/kinds';
import type { RevisionRecord, RevisionStatus } from '../api/statusSchemas';
import {
  bringsOldTrouble,
  runsTemplate,
  type Slot,
} from '../fleet/surveyFleet';
import { recoveredAt, sicknessOf } from '../fleet/nodeState';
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

/** This canary's ended pods, with those that have just ended. Each end counts as a restart. */
export function noteEndedPods(
  replicaSet: ReplicaSet,
  revision: RevisionRecord,
  slots: readonly Slot[],
  now: number,
): EndedPod[] {
  const { canaryRevision, endedPods } = replicaSet.status ?? {};
  const stored = canaryRevision === revision.number ? endedPods : [];
  const byNode = new Map(stored?.map(each => [each.node, each]));
  const ended = slots.flatMap(({ node, pod, content }) => {
    const { metadata } = node;
    const last = byNode.get(metadata.name);
    const isNews =
      pod &&
      content === 'ended' &&
      pod.metadata.uid !== last?.uid &&
      runsTemplate(pod, replicaSet) &&
      !bringsOldTrouble(pod, revision);
    if (!isNews) return last ?? [];
    const added = symptomsOf(pod).restarts + 1;
    const { restarts = 0, excused } = last ?? {};
    return {
      node: metadata.name,
      pod: pod.metadata.name,
      uid: pod.metadata.uid,
      restarts: restarts + added,
      excused: sicknessOf(node) ? (excused ?? 0) + added : excused,
      reason: whyEnded(pod),
      time: toTimestamp(now),
    };
  });
  return orderBy(ended, e => [-e.restarts, e.node]).slice(0, MOST_NODES);
}

/** The symptoms on a canary node: those of its pod, added to those of the pods that ended there. */
export function symptomsOn(
  { node, pod, content }: Slot,
  ended: readonly EndedPod[],
): Symptoms | undefined {
  const live = pod && content === 'current' ? symptomsOf(pod) : undefined;
  const last = ended.find(each => each.node === node.metadata.name);
  if (!last) return live;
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
  const { restarts, unreadySince } = symptoms;
  const last = ended.find(each => each.node === slot.node.metadata.name);
  return {
    ...symptoms,
    restarts: restarts - (last?.excused ?? 0),
    unreadySince:
      unreadySince && Math.max(unreadySince, recoveredAt(slot.node)),
  };
}
