// Work that is out of the queue and still takes room or quota.
import { QUOTA_ANNOTATION } from '../../appwrapper/api';
import {
  avoiding,
  totalRequests,
  type PodSet,
  type Wrapper,
} from '../../appwrapper/model';
import { hasPodEnded, type Pod } from '../../kube';
import { addResources, raiseResources } from '../../placement';
import type { QuotaNode } from '../../quota/forest';
import { laneOf, leavesOfRunning } from '../../quota/leaves';
import type { Charge } from '../../quota/Ledger';
import { capOf } from '../../quota/priorityCaps';
import type { QueueContext } from '../context';
import type { Rank } from '../order';
import { exists, isBound, podsToCome } from '../promises';
import { requestsOfPod } from '../room';

/** The pods of one wrapper, which may be gone. */
export interface Tenant {
  livePods: Pod[];
  charge: Charge;
  /** `orphaned` pods have outlived their wrapper, whose collection should soon take them. */
  going?: 'removed' | 'orphaned';
  /** Since when it has been going, as far as the controller knows. */
  since: number;
}

/** An admitted wrapper. Its `priority` includes the ageing that it was admitted with. */
export interface Holder extends Tenant, Rank {
  wrapper: Wrapper;
  lane: string;
  admittedAt: number;
  backfill?: Admission['backfill'];
  /** The pods that it expects, and that have no node yet. */
  unbound: PodSet[];
  pods: Pod[];
}

/** What an admission records, while that write is under way. */
export type Admission = Pick<
  Wrapper['record'],
  'quota' | 'ageing' | 'backfill'
>;

const liveAmong = (pods: readonly Pod[]) => pods.filter(p => !hasPodEnded(p));

function requestsOf(pods: readonly Pod[]): Map<string, bigint> {
  const total = new Map<string, bigint>();
  for (const pod of pods) addResources(total, requestsOfPod(pod));
  return total;
}

function leavesOf(
  { namespace, object, record }: Wrapper,
  { forest }: QueueContext,
  recorded = record.quota,
) {
  const { labels } = object.metadata;
  return leavesOfRunning(forest, { namespace, labels }, recorded);
}

/** The larger of what it still declares, and what its pods take and will take. */
function demandOf(wrapper: Wrapper, pods: readonly Pod[]) {
  const taken = addResources(
    requestsOf(liveAmong(pods)),
    totalRequests(podsToCome(wrapper, pods, exists, 'inferred')),
  );
  const declared = totalRequests(podsToCome(wrapper, pods, () => false));
  return raiseResources(taken, declared);
}

export function holderOf(
  wrapper: Wrapper,
  pods: Pod[],
  context: QueueContext,
  { quota, ageing = 0, backfill, now }: Admission & { now: number },
): Holder {
  const { namespace, createdAt, uid, record } = wrapper;
  const leaves = leavesOf(wrapper, context, quota);
  const cap = capOf(context.caps, namespace);
  // Another controller admitted by the labels, and recorded nothing.
  const isStandIn = ({ name, tree }: QuotaNode) =>
    name !==
    (record.inherited ? wrapper.object.metadata.labels : quota)?.[tree.name];
  return {
    wrapper,
    pods,
    livePods: liveAmong(pods),
    backfill,
    unbound: avoiding(podsToCome(wrapper, pods, isBound), backfill?.avoidNodes),
    charge: {
      leaves,
      amounts: leaves.length ? demandOf(wrapper, pods) : new Map(),
      predates: leaves.filter(isStandIn).map(({ tree }) => tree),
    },
    lane: laneOf(leaves),
    priority: Math.min(cap, wrapper.priority + Math.max(0, ageing)),
    createdAt,
    firstSeen: context.firstSeen(wrapper),
    uid,
    admittedAt:
      record.phase === 'Queued'
        ? now
        : Date.parse(record.admittedAt ?? '') || createdAt,
    since: now,
  };
}

/** Whoever may edit a pod may edit this, so it counts for no more than a label would. */
function wishesOf({ metadata }: Pod): Record<string, string> {
  const pairs = metadata.annotations?.[QUOTA_ANNOTATION]?.split(',') ?? [];
  return Object.fromEntries(pairs.map(pair => pair.split('=')));
}

/** The pods that are left of a wrapper that is not admitted, or is gone. */
export function remainsOf(
  wrapper: Wrapper | undefined,
  pods: readonly Pod[],
  context: QueueContext,
): Pick<Tenant, 'livePods' | 'charge'> | undefined {
  const livePods = liveAmong(pods);
  const [first] = livePods;
  if (!first) return undefined;
  const { namespace = '' } = first.metadata;
  const leaves = wrapper
    ? leavesOf(wrapper, context)
    : leavesOfRunning(context.forest, { namespace, labels: wishesOf(first) });
  return { livePods, charge: { leaves, amounts: requestsOf(livePods) } };
}
