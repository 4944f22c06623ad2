// What `QueueStatus` says after the latest cycle.
import type { Waiting } from '../appwrapper/api';
import { taskOf } from '../appwrapper/arrays/tasks';
import { countByState, type Wrapper } from '../appwrapper/model';
import { findMissingDevices, toTimestamp } from '../kube';
import { toResourceList } from '../placement';
import type { QueueSummary } from '../queuestatus/api';
import type { QuotaNode } from '../quota/forest';
import { namesOfLeaves } from '../workloads/quotaLeaves';
import { summarizeForest, unqueuedUse } from './summarizeQuota';
import {
  flavorsAt,
  statedPriority,
  totalOf,
  type QueuedWorkload,
  type QuotaRequest,
} from '../scheduler';
import { POLICY_MISSING } from '../workloads/blocks';
import type { QueueSettings } from '../workloads/context';
import type { Queue, QueueDecisions } from './Queue';
import { summarizeClasses } from '../workloads/devices/summarizeClasses';
import { summarizeAccelerators } from './summarizeAccelerators';
import { summarizeBookings, summarizeHolds } from './summarizeBookings';
import { summarizeCapacity, summarizeFlavors } from './summarizeCapacity';
import { summarizeUse, summarizeTurns } from './summarizeHistory';
import { summarizeHeld } from './summarizeHeld';
import { summarizeMembers } from './summarizeMembers';

/** @limit Waiting jobs that `QueueStatus` lists, and that get a position and an expected start. */
const MOST_LISTED = 500;
const LONGEST_MESSAGE = 512;

/** The scheduler's and the API server's own messages may name things in a namespace. */
const PUBLIC_REASONS = new Set([
  'InsufficientResources',
  'Fragmentation',
  'NoEligibleNode',
  'NeverFits',
  'QuotaExceeded',
  'BudgetSpent',
  'Preempting',
  'Defragmenting',
  'Moving',
  'GuaranteedRunTime',
  'NoMember',
  'Reserved',
  'BehindReservation',
  'ReservationLapsed',
  'Booked',
]);

/** The nodes of a quota tree are public, and a ResourceQuota is not. */
const isPublic = ({ reason, quota, tree }: Waiting) =>
  PUBLIC_REASONS.has(reason) && (!quota || !!tree);

function countByNode(requests: QuotaRequest[]): (node: QuotaNode) => number {
  const counts = new Map<QuotaNode, number>();
  for (const alike of Map.groupBy(requests, ({ lane }) => lane).values()) {
    for (const node of alike[0]?.leaves.flatMap(({ path }) => path) ?? [])
      counts.set(node, (counts.get(node) ?? 0) + alike.length);
  }
  return node => counts.get(node) ?? 0;
}

function summarizeQuotas(queue: Queue, { pending }: QueueDecisions) {
  const { context } = queue.feed;
  if (context.forest.trees.length === 0) return undefined;
  const charged = queue.charged();
  const unqueued = unqueuedUse(charged);
  // Only a workload that stands for a wrapper says whether it may be preempted.
  const atWork = charged.flatMap(each =>
    each.isPreemptible === undefined || each.surplus ? [] : each.quota,
  );
  const admitted = countByNode(atWork);
  const waiting = countByNode(pending.map(each => each.equivalenceClass.quota));
  const { history, settings } = queue.feed.scheduler.snapshot;
  const trees = summarizeForest(context.forest, queue.quotaUse(), node => ({
    admitted: admitted(node),
    waiting: waiting(node),
    unqueued: unqueued(node),
    budget: context.budgets?.get(node.key),
    recentUse: summarizeUse(history.use.accounts.get(node.key)),
  }));
  const halfLifeSeconds = settings.halfLife && settings.halfLife / 1000;
  return trees?.map(tree => ({ ...tree, halfLifeSeconds }));
}

/** By namespace, the waiting job that the API server lists first. Whoever may see it can tell which entries are theirs. */
function firstByName(wrappers: Iterable<Wrapper>): Map<string, Wrapper> {
  const first = new Map<string, Wrapper>();
  for (const each of wrappers) {
    if (each.record.phase !== 'Queued') continue;
    const known = first.get(each.namespace);
    if (!known || each.name < known.name) first.set(each.namespace, each);
  }
  return first;
}

/** How a reader finds an entry's wrapper without listing them all. */
function finderOf({ feed }: Queue) {
  const isLong = feed.wrappers.size > MOST_LISTED;
  const first = firstByName(isLong ? feed.wrappers.values() : []);
  return (uid: string) => {
    const wrapper = isLong ? feed.wrappers.get(uid) : undefined;
    return {
      firstSeen: wrapper && feed.context.firstSeen(wrapper),
      listedWith: wrapper && first.get(wrapper.namespace)?.uid,
    };
  };
}

function summarizePending(
  queue: Queue,
  workload: QueuedWorkload,
  index: number,
  turnOf: ReturnType<typeof summarizeTurns>,
) {
  const { id: uid, priority, equivalenceClass } = workload;
  const waiting = queue.whyWaiting(uid, true);
  if (!waiting) return [];
  return {
    uid,
    position: index + 1,
    priority: Math.floor(statedPriority(priority)) || undefined,
    quota: namesOfLeaves(equivalenceClass.quota.leaves),
    ...turnOf(workload),
    reason: waiting.reason,
    behind:
      waiting.reason === 'BehindReservation'
        ? queue.keptBackBy(uid)
        : undefined,
    message: isPublic(waiting)
      ? waiting.message.slice(0, LONGEST_MESSAGE).toWellFormed()
      : undefined,
  };
}

/** It names no node. */
function summarizeReservation(
  reservation: QueueDecisions['reservations'][number],
  now: number,
) {
  const {
    workload,
    since = now,
    cluster,
    nodes,
    startBy,
    ahead,
    lapsesAt,
  } = reservation;
  return {
    uid: workload.id,
    since: toTimestamp(since),
    cluster: cluster || undefined,
    flavors: flavorsAt(reservation.destination),
    nodes: nodes.length,
    held: toResourceList(totalOf(reservation.destination.demand.podSets)),
    idle: toResourceList(reservation.idle),
    startBy: startBy ? toTimestamp(startBy) : undefined,
    gapUntil: ahead.goneAt > now ? toTimestamp(ahead.goneAt) : undefined,
    lapsesAt: startBy ? undefined : toTimestamp(lapsesAt),
  };
}

function summarizeSettings(settings: QueueSettings) {
  const {
    reserveAfter,
    nodeWait,
    guaranteedRunTime,
    maxCheckpointGrace,
    halfLife,
    strictOrder: _,
    spreadsPods: __,
    ...flags
  } = settings;
  const secondsOf = (span?: number) => span && span / 1000;
  return {
    ...flags,
    reserveAfterSeconds: secondsOf(reserveAfter),
    guaranteedRunTimeSeconds: secondsOf(guaranteedRunTime),
    maxCheckpointGraceSeconds: secondsOf(maxCheckpointGrace),
    halfLifeSeconds: secondsOf(halfLife),
    nodeWaitSeconds:
      flags.admitBy === 'quota' ? secondsOf(nodeWait) : undefined,
  };
}

const nodesOf = ({ feed }: Queue) =>
  [...feed.scheduler.snapshot.clusters.values()].flatMap(each => [
    ...each.nodes.byName.values(),
  ]);

/** Only the part of the summary that is about flavors. */
export const summarizeFlavorsOf = (queue: Queue) =>
  summarizeFlavors(nodesOf(queue), queue.feed.context.flavors);

export function summarizeQueue(
  queue: Queue,
  decisions: QueueDecisions,
): QueueSummary {
  const { context, wrappers, scheduler } = queue.feed;
  const { policy, settings, caps, members } = context;
  const { pending } = decisions;
  const { snapshot } = scheduler;
  const [reservation, ...others] = decisions.reservations.map(each =>
    summarizeReservation(each, snapshot.now),
  );
  const nodes = nodesOf(queue);
  const turnOf = summarizeTurns(scheduler, decisions.turns);
  const finder = finderOf(queue);
  return {
    ...summarizeCapacity(nodes, context.flavors),
    accelerators: summarizeAccelerators(queue.feed),
    deviceClasses: summarizeClasses(queue.feed.clusters()),
    missingDevices: findMissingDevices(nodes.map(({ node }) => node)),
    members:
      members &&
      summarizeMembers(members, snapshot, wrappers.values(), context.flavors),
    counts: countByState(
      [...wrappers.values()]
        .map(({ object }) => object)
        .filter(object => !taskOf(object)),
    ),
    waiting: pending.length,
    queue: decisions
      .line(MOST_LISTED)
      .flatMap((each, index) => summarizePending(queue, each, index, turnOf))
      .map(entry => ({ ...entry, ...finder(entry.uid) })),
    reservation,
    otherReservations: others.length > 0 ? others : undefined,
    bookings: summarizeBookings(queue.feed),
    holds: summarizeHolds(queue.feed),
    held: summarizeHeld(queue.feed),
    quotas: summarizeQuotas(queue, decisions),
    settings: {
      ...summarizeSettings(settings),
      flavorLabel: context.flavors.label,
      maxPriority: caps.otherwise,
      priorityClasses: caps.classes && Object.fromEntries(caps.classes),
    },
    blocked:
      policy.required && policy.inForceSince === undefined
        ? POLICY_MISSING.message
        : undefined,
  };
}
