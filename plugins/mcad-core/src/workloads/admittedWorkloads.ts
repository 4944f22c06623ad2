// A wrapper and its pods as the workloads that take capacity and quota.
import { withSizes } from '../appwrapper/elastic/presentSize';
import {
  endOfStart,
  isEvictable,
  preemptionOf,
  standingOf,
} from '../appwrapper/lifecycle';
import { type ItemPodSet, type Wrapper } from '../appwrapper/model';
import { hasPodEnded, type Pod } from '../kube';
import { raiseResources, sumOf } from '../placement';
import type { QuotaNode } from '../quota/forest';
import { leavesOfRunning } from './quotaLeaves';
import { predatesUpgrade, priorityOf } from './podPriority';
import { capOf } from '../quota/priorityCaps';
import {
  overBudget,
  onHeldNodes,
  quotaRequest,
  treeCharges,
  type AdmittedWorkload,
  type PodsOnNode,
  type QuotaRequest,
  type UnboundPods,
} from '../scheduler';
import { spentBudgetOf } from './budgets';
import { outsideWorkload, type ClusterState } from './ClusterState';
import type { QueueContext } from './context';
import { footprintOf, hasLatePods, toPodSets, withPods } from './demand';
import { withClaimedDevices } from './devices/claimedDevices';
import { elasticWorkloads } from './elastic/elasticWorkloads';
import { endOf } from './ends';
import { FlavoredUse } from './flavoredUse';
import { onNodes, PATIENCE_MS, remainingWorkloads } from './leavingWorkloads';
import { exists, isBound, podsToCome } from './podsToCome';
import type { AdmissionRecord } from './records';
import { namespaceCharges } from './resourceQuotas';

/** How long a victim with no pods may still make some, since its items are yet to be deleted. */
const LATE_PODS_MS = 10_000;

export interface WrapperOnCluster {
  wrapper: Wrapper;
  /** Those that have ended too. */
  pods: readonly Pod[];
  cluster: ClusterState;
  /** It has been admitted, and its status does not say so yet. */
  assumed?: AdmissionRecord;
}

const liveAmong = (pods: readonly Pod[]) =>
  pods.filter(pod => !hasPodEnded(pod));

function leavesOf(
  { namespace, object }: Wrapper,
  { forest }: QueueContext,
  recorded: AdmissionRecord,
) {
  return leavesOfRunning(
    forest,
    { namespace, labels: object.metadata.labels },
    recorded.quota,
  );
}

/** It is charged the larger of what it still declares, and what its pods take and will take. */
function quotaOf(
  { wrapper, pods, cluster }: WrapperOnCluster,
  recorded: AdmissionRecord,
  context: QueueContext,
): QuotaRequest {
  const leaves = leavesOf(wrapper, context, recorded);
  const request = quotaRequest(leaves, () => {
    const toCome = podsToCome(wrapper, pods, exists, 'inferred');
    const use = new FlavoredUse(leaves, recorded.assignment?.flavors);
    const taken = sumOf(
      use.ofPods(liveAmong(pods), cluster),
      use.ofSets(wrapper, toCome),
    );
    return raiseResources(
      taken,
      use.ofSets(
        wrapper,
        podsToCome(wrapper, pods, () => false),
      ),
    );
  });
  // Another controller admitted by the labels, and recorded nothing.
  const chosen = wrapper.record.inherited
    ? wrapper.object.metadata.labels
    : recorded.quota;
  const isStandIn = ({ name, tree }: QuotaNode) => name !== chosen?.[tree.name];
  const predates = leaves.filter(isStandIn).map(({ tree }) => tree.name);
  return predates.length > 0 ? { ...request, predates } : request;
}

/** For each set, those of its assigned nodes that none of the wrapper's pods has taken. */
function stillAssigned(
  { wrapper, pods }: WrapperOnCluster,
  unbound: ItemPodSet[],
  { assignment }: AdmissionRecord,
): PodsOnNode[][] | undefined {
  const all = withPods(wrapper.podSets);
  const taken = Map.groupBy(pods.filter(isBound), ({ spec }) => spec.nodeName);
  const lists = unbound.map(own => {
    const { path, count } = own;
    const requests = footprintOf(own);
    const index = all.findIndex(
      set => set.path === path && set.requests === own.requests,
    );
    let wanted = count;
    const open = (assignment?.podSets?.[index]?.nodes ?? []).flatMap(
      ({ name, pods: planned }) => {
        const there = taken.get(name)?.splice(0, planned).length ?? 0;
        const more = Math.min(wanted, planned - there);
        wanted -= more;
        return more > 0 ? { node: name, requests, count: more } : [];
      },
    );
    return wanted === 0 ? open : undefined;
  });
  return lists.every(each => each !== undefined) ? lists : undefined;
}

function unboundOf(
  found: WrapperOnCluster,
  recorded: AdmissionRecord,
  context: QueueContext,
): UnboundPods | undefined {
  const { wrapper, pods, assumed } = found;
  const podSets = podsToCome(wrapper, pods, isBound);
  if (podSets.length === 0) return undefined;
  const startsUntil = assumed ? Infinity : endOfStart(wrapper.record);
  const sets = toPodSets(podSets, wrapper, context, recorded.assignment);
  const bookedFrom = Date.parse(recorded.backfill?.bookedFrom ?? '');
  return {
    podSets: bookedFrom ? onHeldNodes(sets, bookedFrom) : sets,
    assigned: stillAssigned(found, podSets, recorded),
    avoidNodes: recorded.backfill?.avoidNodes,
    lateUntil: hasLatePods(wrapper) ? startsUntil : undefined,
    areReplacements: wrapper.record.placed,
  };
}

export function oftenPreemptedBy({ record: { preemptions = [] } }: Wrapper) {
  const winners = preemptions
    .filter(({ cause }) => cause === 'Priority')
    .map(({ by }) => by);
  return winners.filter((by, index) => winners.indexOf(by) < index);
}

/** A retry in place earns no new guarantee, and an attempt that is over has nothing to protect. */
function guaranteeOf(
  { record }: Wrapper,
  admittedAt: number,
  { guaranteedRunTime }: QueueContext['settings'],
): number | undefined {
  const { phase, queuedAt = '', earlierAttempts = [] } = record;
  if (!guaranteedRunTime || phase === 'Resetting' || phase === 'Kept')
    return undefined;
  const first = earlierAttempts.find(({ endedAt }) => endedAt > queuedAt);
  return (
    (Date.parse(first?.admittedAt ?? '') || admittedAt) + guaranteedRunTime
  );
}

function atWork(
  found: WrapperOnCluster,
  context: QueueContext,
  now: number,
): AdmittedWorkload {
  const { wrapper, pods, cluster, assumed } = found;
  const { uid, namespace, createdAt, record } = wrapper;
  const recorded = assumed ?? record;
  const present = pods.filter(exists);
  const quota = quotaOf(found, recorded, context);
  const admittedAt = assumed
    ? now
    : Date.parse(record.admittedAt ?? '') || createdAt;
  const toCome = () => [
    podsToCome(wrapper, pods, exists),
    podsToCome(wrapper, pods, exists, 'inferred'),
  ];
  const priority = Math.min(
    capOf(context.caps, namespace),
    priorityOf(wrapper, context.caps) + Math.max(0, recorded.ageing ?? 0),
  );
  const podSets = () => [...wrapper.podSets, ...wrapper.inferred];
  const givesWay =
    recorded.overBudget &&
    spentBudgetOf(quota.leaves, podSets, context.budgets);
  return {
    id: uid,
    priority: givesWay ? overBudget(priority) : priority,
    createdAt,
    firstSeen: context.firstSeen(wrapper),
    cluster: cluster.name,
    pods: onNodes(present),
    unbound: unboundOf(found, recorded, context),
    quota,
    charges: [
      ...namespaceCharges(cluster.limitsOf(namespace), present, toCome),
      ...treeCharges(quota),
    ],
    admittedAt,
    end: endOf(
      wrapper,
      { admittedAt, goneBy: recorded.backfill?.goneBy },
      context.settings,
    ),
    isPreemptible: isEvictable(wrapper),
    predatesUpgrade: predatesUpgrade(wrapper, context.caps.classes),
    guaranteedUntil: guaranteeOf(wrapper, admittedAt, context.settings),
    checkpointedAt: Date.parse(record.checkpointedAt ?? '') || undefined,
    backfillsHeld: recorded.backfill?.bookedFrom ? true : undefined,
    oftenPreemptedBy: record.preemptions && oftenPreemptedBy(wrapper),
  };
}

function whileHolding(
  found: WrapperOnCluster,
  context: QueueContext,
  now: number,
): AdmittedWorkload[] {
  const { pods, cluster, assumed } = found;
  const recorded = assumed ?? found.wrapper.record;
  const { elastic, assignment } = recorded;
  const { wrapper } = withClaimedDevices(found.wrapper, cluster, assignment);
  const leaving = {
    ...{ id: wrapper.uid, isManaged: true },
    pods: liveAmong(pods).filter(pod => !exists(pod)),
  };
  if (!elastic)
    return [
      atWork({ ...found, wrapper: withSizes(wrapper) }, context, now),
      ...remainingWorkloads(leaving, cluster),
    ];
  // The pods of a shrink are charged by themselves, so that a winner can count on their going.
  const others = pods.filter(pod => exists(pod) || hasPodEnded(pod));
  const asWhole = (sized: Wrapper) =>
    atWork({ ...found, wrapper: sized, pods: others }, context, now);
  const leaves = leavesOf(wrapper, context, recorded);
  const limits = cluster.limitsOf(wrapper.namespace);
  const accounts = { leaves, limits, flavors: assignment?.flavors };
  return [
    ...elasticWorkloads(
      { wrapper, pods, elastic, accounts, asWhole },
      context,
      now,
    ),
    ...remainingWorkloads({ ...leaving, leaves }, cluster),
  ];
}

/**
 * Whether pods of an attempt that ended before it was placed may still get nodes, or have got them
 * unseen. A pod that is being deleted gets none, and a watch that shows that has shown all earlier pods.
 */
function mayStillBind({ wrapper, pods }: WrapperOnCluster, now: number) {
  const { phase, placed, ending, obstacle, removingSince } = wrapper.record;
  if (phase !== 'Removing' || placed || ending?.result === 'Succeeded')
    return false;
  // It has an obstacle once the deletes are done, and something is slow to go.
  if (!obstacle) return true;
  const live = liveAmong(pods);
  const isRecent = now < Date.parse(removingSince ?? '') + PATIENCE_MS.others;
  return isRecent && (live.length === 0 || live.some(exists));
}

/** Such an attempt keeps the places of its other pods. */
function podsOnTheirWay(
  found: WrapperOnCluster,
  leaves: readonly QuotaNode[],
  now: number,
) {
  const { pods, cluster } = found;
  const { record } = found.wrapper;
  const { assignment, elastic } = record;
  if (!assignment || elastic || !mayStillBind(found, now)) return undefined;
  const { wrapper } = withClaimedDevices(found.wrapper, cluster, assignment);
  const unbound = podsToCome(
    wrapper,
    pods,
    pod => !hasPodEnded(pod) && !!pod.spec.nodeName,
  );
  const quota = quotaRequest(leaves, () =>
    new FlavoredUse(leaves, assignment.flavors).ofSets(
      wrapper,
      podsToCome(wrapper, pods, pod => !hasPodEnded(pod), 'inferred'),
    ),
  );
  const places = stillAssigned({ ...found, wrapper }, unbound, record) ?? [];
  return { pods: places.flat(), quota, charges: treeCharges(quota) };
}

/** The first stands for the wrapper itself, if that is admitted. The others are its surplus, and pods that are left or leaving. */
export function admittedWorkloads(
  found: WrapperOnCluster,
  context: QueueContext,
  now: number,
): AdmittedWorkload[] {
  const { wrapper, cluster, assumed } = found;
  const { uid: id, record, object } = wrapper;
  const standing = assumed ? 'holds' : standingOf(wrapper);
  if (standing === 'holds') return whileHolding(found, context, now);
  const pods = liveAmong(found.pods);
  const preemption = preemptionOf(record);
  if (pods.length === 0 && record.phase !== 'Removing') return [];
  const isOurs = standing === 'leaves';
  const since =
    Date.parse(
      record.removingSince ?? object.metadata.deletionTimestamp ?? '',
    ) || now;
  const evictedFor = preemption?.by;
  const leaves = leavesOf(wrapper, context, record);
  const remains = { id, pods, leaves, isOurs, evictedFor, isManaged: true };
  const workloads = remainingWorkloads(
    isOurs ? { ...remains, since } : remains,
    cluster,
  );
  const unseen = { ...outsideWorkload(id, cluster.name), evictedFor };
  const late = podsOnTheirWay(found, leaves, now);
  if (late)
    workloads.push({
      ...unseen,
      ...late,
      leavingUntil: since + PATIENCE_MS.ours,
    });
  if (!preemption) return workloads;
  const leavingUntil = Date.parse(preemption.time) + LATE_PODS_MS;
  return [...workloads, { ...unseen, leavingUntil }];
}
