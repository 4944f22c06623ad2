// A queued wrapper as a pending workload.
import type { Waiting } from '../appwrapper/api';
import { failedStartOf } from '../appwrapper/lifecycle/failedStart';
import { canBeHeld } from '../appwrapper/queued/canBeHeld';
import { submitterOf, type Wrapper } from '../appwrapper/model';
import { raiseResources } from '../placement';
import type { QuotaNode } from '../quota/forest';
import { leavesFor } from './quotaLeaves';
import { capOf } from '../quota/priorityCaps';
import {
  quotaRequest,
  treeCharges,
  type Destination,
  type EquivalenceClass,
  type QuotaRequest,
  type PendingWorkload,
} from '../scheduler';
import { blockOf, unmetWishOf } from './blocks';
import type { ClusterState } from './ClusterState';
import type { QueueContext } from './context';
import { demandOf, hasLatePods } from './demand';
import { withClaimedDevices } from './devices/claimedDevices';
import { elasticSetsAt } from './elastic/elasticSet';
import { endOf, goneWithin } from './ends';
import { predatesUpgrade, priorityOf, priorityOfPods } from './podPriority';
import { flavorChoices } from './flavorChoices';
import { FlavoredUse } from './flavoredUse';
import { namespaceCharges } from './resourceQuotas';

/** Its leaf in each quota tree, or why it is not in the queue at all. */
export function leavesOrBlock(
  wrapper: Wrapper,
  context: QueueContext,
): QuotaNode[] | Waiting {
  const { forest, policy, settings } = context;
  const { namespace, object } = wrapper;
  return (
    blockOf(wrapper, policy) ??
    (settings.admitBy === 'external'
      ? []
      : (unmetWishOf(wrapper) ??
        leavesFor(forest, { namespace, labels: object.metadata.labels })))
  );
}

function nominationOf({ record: { waiting } }: Wrapper, preemption: boolean) {
  return waiting?.reason === 'Defragmenting'
    ? { isNominated: true, isDefragmenting: true }
    : { isNominated: preemption && waiting?.reason === 'Preempting' };
}

/** What its past says of whom it may evict. */
function preemptionPast(wrapper: Wrapper, priority: number) {
  const { uid, record } = wrapper;
  const { preemptions = [] } = record;
  return {
    mayEvict: failedStartOf(wrapper) === undefined,
    spares: preemptions
      .filter(each => priority <= each.priority)
      .map(({ by }) => by),
    idInRing: preemptions.length >= 2 ? uid : undefined,
  };
}

type PlaceToRun = Pick<
  ClusterState,
  'name' | 'limitsOf' | 'offers' | 'devices' | 'nodes'
>;

/** It is charged the larger of what it declares, and what its templates ask for. */
function quotaOf(
  wrapper: Wrapper,
  leaves: readonly QuotaNode[],
  flavors?: Destination['flavors'],
) {
  return quotaRequest(leaves, () => {
    const use = new FlavoredUse(leaves, flavors);
    return raiseResources(
      use.ofSets(wrapper, wrapper.podSets),
      use.ofSets(wrapper, wrapper.inferred),
    );
  });
}

function destinationsOn(
  cluster: PlaceToRun,
  wrapper: Wrapper,
  quota: QuotaRequest,
  context: QueueContext,
): Destination[] {
  const { namespace, podSets, inferred } = wrapper;
  // A ResourceQuota has counted a Pod since its creation, gate or no gate.
  const limits =
    wrapper.object.kind === 'Pod' ? [] : cluster.limitsOf(namespace);
  const ofNamespace = namespaceCharges(limits, [], () => [podSets, inferred]);
  return flavorChoices(wrapper, quota.leaves, cluster.offers, context).map(
    ({ flavors, rank }) => {
      const flavored = flavors
        ? quotaOf(wrapper, quota.leaves, flavors)
        : quota;
      return {
        ...{ cluster: cluster.name, flavors, rank, quota: flavored },
        demand: demandOf(wrapper, context, { flavors }),
        charges: [...ofNamespace, ...treeCharges(flavored)],
        elastic: elasticSetsAt(wrapper, {
          leaves: quota.leaves,
          limits,
          flavors,
        }),
      };
    },
  );
}

export function pendingWorkload(
  wrapper: Wrapper,
  leaves: readonly QuotaNode[],
  clusters: readonly PlaceToRun[],
  context: QueueContext,
): PendingWorkload {
  const { settings, caps, firstSeen } = context;
  const { uid, namespace, createdAt, record, prioritySlope } = wrapper;
  const cap = capOf(caps, namespace);
  const asked = priorityOf(wrapper, caps);
  const priority = Math.min(asked, cap);
  const places = clusters.map(cluster => ({
    cluster,
    there: withClaimedDevices(wrapper, cluster).wrapper,
  }));
  const first = places[0]?.there ?? wrapper;
  const quota = quotaOf(first, leaves);
  const ages = settings.dynamicPriority && prioritySlope !== 0;
  const equivalenceClass: EquivalenceClass = {
    quota,
    destinations: places.flatMap(({ cluster, there }) =>
      destinationsOn(
        cluster,
        there,
        there === first ? quota : quotaOf(there, leaves),
        context,
      ),
    ),
    priority,
    ofPods: priorityOfPods(wrapper, caps),
    predatesUpgrade: predatesUpgrade(wrapper, caps.classes) || undefined,
    ageing: ages ? { slope: prioritySlope, from: asked, cap } : undefined,
    goneWithin: goneWithin(wrapper, settings),
    ...nominationOf(wrapper, settings.preemption),
    ...preemptionPast(wrapper, priority),
    runsOnce: canBeHeld(wrapper) ? undefined : true,
    isUnchecked: context.checksStarts || undefined,
  };
  const queuedAt = record.queuedAt ? Date.parse(record.queuedAt) : createdAt;
  // One that keeps failing to start would drain the cluster in vain, again and again.
  const failures =
    record.failedStart?.count ?? (record.setback?.count ?? 1) - 1;
  const waits = 2 ** Math.min(10, failures);
  return {
    id: uid,
    equivalenceClass,
    ...turnOf(wrapper, equivalenceClass),
    priority,
    createdAt,
    firstSeen: firstSeen(wrapper),
    isPaused: false,
    reserveAt: queuedAt + (settings.reserveAfter ?? Infinity) * waits,
    end: endOf(wrapper, { admittedAt: 0 }, settings),
    hasLatePods: hasLatePods(wrapper),
    lastPreemptedBy: record.preemptions?.at(-1)?.by,
  };
}

/** One that predates the upgrade has no known submitter. A lane has one list of them. */
function turnOf(wrapper: Wrapper, workloads: EquivalenceClass) {
  return workloads.predatesUpgrade
    ? { namespace: undefined, submitter: undefined }
    : { namespace: wrapper.namespace, submitter: submitterOf(wrapper.object) };
}

/** The cap of a wrapper's namespace, where that lowers its priority or could lower its ageing. */
export function bindingCap(
  wrapper: Wrapper,
  { caps, settings }: Pick<QueueContext, 'caps' | 'settings'>,
): number | undefined {
  const cap = capOf(caps, wrapper.namespace);
  const priority = priorityOf(wrapper, caps);
  const mayRise = settings.dynamicPriority && wrapper.prioritySlope > 0;
  return cap < priority || (mayRise && cap < Infinity) ? cap : undefined;
}
