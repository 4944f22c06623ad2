// What the queue makes of a wrapper that waits.
import type { Waiting } from '../appwrapper/api';
import { withSizes } from '../appwrapper/elastic/presentSize';
import { standingOf } from '../appwrapper/lifecycle';
import type { ItemPodSet, Wrapper } from '../appwrapper/model';
import { blockOfObject } from '../appwrapper/queued/objectBlocks';
import { isRenewable } from '../quota/budget';
import type { PendingWorkload } from '../scheduler';
import {
  allowsIdle,
  onIdleCapacity,
  spentBudgetOf,
  waitingForBudget,
} from './budgets';
import type { ClusterState } from './ClusterState';
import type { QueueContext } from './context';
import { withClaimedDevices } from './devices/claimedDevices';
import { unknownFlavorsOf } from './listedFlavors';
import { exclusionOf } from './members/exclusions';
import { pauseOf } from './pauses';
import { leavesOrBlock, pendingWorkload } from './pendingWorkload';
import { unresolvedRuntimeOf } from './unresolvedRuntime';

export interface QueuedWrapper {
  /** Undefined when it is not in the queue. */
  workload?: PendingWorkload;
  /** Why it is not in the queue, or is paused there. */
  waiting?: Waiting;
  /** Why it may not preempt, or not on each of `clusters`. A `problem` fails it. */
  fault?: { waiting: Waiting; clusters: string[]; problem?: string };
  /** This may change although the wrapper does not: at that time, or with `Infinity` at any. */
  reviewAt?: number;
  /** When the budget that pauses it is renewed. The context says so then. */
  renewsAt?: number;
}

/** Nothing is said where nodes come on demand, or while some are out of sight. */
function withoutFlavor(
  wrapper: Wrapper,
  ownCluster: ClusterState,
  { settings, flavors, members }: QueueContext,
) {
  if (settings.admitBy !== 'capacity') return undefined;
  if (members?.all().some(({ facts }) => !facts.inSight)) return undefined;
  return unknownFlavorsOf(wrapper, () => {
    const found = (members?.all() ?? [ownCluster]).flatMap(({ offers }) =>
      offers.having([]),
    );
    const declared = flavors.declared.map(({ name }) => name);
    return [...new Set([...found, ...declared])].filter(Boolean).sort();
  });
}

/** A runtime or a flavor that it names, and that the cluster lacks. */
const unknownNameOf: typeof withoutFlavor = (wrapper, ownCluster, context) =>
  unresolvedRuntimeOf(wrapper, ownCluster.related) ??
  withoutFlavor(wrapper, ownCluster, context);

/** A member, or another queue, goes by the size that is written. */
const asAdmissible = (wrapper: Wrapper, { members, settings }: QueueContext) =>
  members || settings.admitBy === 'external' ? withSizes(wrapper) : wrapper;

/** Undefined for one that does not wait. One with a problem is told by the lifecycle why it cannot start. */
export function readQueued(
  wrapper: Wrapper,
  ownCluster: ClusterState,
  context: QueueContext,
  now: number,
): QueuedWrapper | undefined {
  if (standingOf(wrapper) !== 'waits') return undefined;
  const waiting = blockOfObject(wrapper, context);
  if (waiting) return { waiting };
  if (wrapper.problem) return undefined;
  const read = readValid(wrapper, ownCluster, context, now);
  const podSets = () =>
    (context.members?.all() ?? [ownCluster])
      .map(cluster => withClaimedDevices(wrapper, cluster).wrapper)
      .flatMap(each => [...each.podSets, ...each.inferred]);
  return underBudgets(read, podSets, context);
}

/** It keeps its position for the day of renewal. */
function underBudgets(
  read: QueuedWrapper,
  podSets: () => ItemPodSet[],
  { budgets }: QueueContext,
): QueuedWrapper {
  const { workload } = read;
  if (!workload) return read;
  const { quota } = workload.equivalenceClass;
  const spent = spentBudgetOf(quota.leaves, podSets, budgets);
  if (!spent) return read;
  const waiting = waitingForBudget(spent.node, spent.use);
  if (allowsIdle(spent.use))
    return {
      ...read,
      workload: onIdleCapacity(workload),
      waiting: read.waiting ?? waiting,
    };
  const renewsAt = isRenewable(spent.use)
    ? Date.parse(spent.use.renewsAt)
    : undefined;
  return { workload: { ...workload, isPaused: true }, waiting, renewsAt };
}

function readValid(
  wrapper: Wrapper,
  ownCluster: ClusterState,
  context: QueueContext,
  now: number,
): QueuedWrapper {
  const { items, record } = wrapper;
  if (!items.every(item => context.isServed(item.manifest)))
    return { reviewAt: Infinity };
  const leaves = leavesOrBlock(wrapper, context);
  if (!Array.isArray(leaves)) return { waiting: leaves };
  const unknown = unknownNameOf(wrapper, ownCluster, context);
  if (unknown) return { waiting: unknown };
  const members = context.members?.all();
  const { waiting: lacking } = members
    ? {}
    : withClaimedDevices(wrapper, ownCluster);
  if (lacking) return { waiting: lacking };
  const exclusions =
    members?.map(member => exclusionOf(member, members, wrapper, now)) ?? [];
  const clusters = members?.filter((_, index) => !exclusions[index]) ?? [
    ownCluster,
  ];
  const workload = pendingWorkload(
    asAdmissible(wrapper, context),
    leaves,
    clusters,
    context,
  );
  // Its own pods are gone by now, so they are no part of the digest.
  const pause =
    (record.setback ?? record.retryAt)
      ? pauseOf(wrapper, () => ownCluster.digest(), now)
      : undefined;
  workload.isPaused = !!pause;
  const mayChange =
    pause || members?.some(member => member.hasNamesake(wrapper));
  const times = [pause, ...exclusions].flatMap(each => each?.until ?? []);
  const reviewAt = mayChange || times.length ? Math.min(...times) : undefined;
  return { workload, waiting: pause?.waiting, reviewAt };
}
