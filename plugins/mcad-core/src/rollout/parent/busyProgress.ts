// What the parent says of the nodes that its replica sets wait for.
import { DAY } from '../../kube';
import type { BusyStatus } from '../api/busySchemas';
import type { Observed } from '../fleet/observe';
import type { RolloutFleet } from '../fleet/slots';
import { stalled, type RolloutProgress } from '../parent/progress';
import { nextDeadline } from '../snapshot';
import type { BusyStrategy } from '../strategy';
import { listNames } from '../wording';

/** A node that is held for this long past any `maxWait` needs a person. */
const PATIENCE = DAY;
/** A taint takes one write, so one that is missing for this long is being refused. */
const TAINT_PATIENCE = 2 * 60_000;
const YIELDING = ['RollingUpdate', 'CanaryStarting'];

/** The `busyNodes` of all its replica sets together. */
export function busyStatus(observed: Observed): BusyStatus | undefined {
  const all = observed.replicaSets.flatMap(r => r.status?.busyNodes ?? []);
  if (all.length === 0) return undefined;
  return {
    count: all.reduce((sum, { count }) => sum + count, 0),
    waitingFor: all.flatMap(({ waitingFor }) => waitingFor),
    held: all.flatMap(({ held }) => held),
  };
}

function withJobs(
  observed: Observed,
  busyNodes: BusyStrategy,
  progress: RolloutProgress,
): RolloutProgress {
  const { now } = observed;
  const status = busyStatus(observed);
  if (!status?.count) return progress;
  const names = status.waitingFor.map(({ node }) => node);
  const listed =
    status.count > names.length
      ? `${status.count} nodes, first ${names[0]}`
      : listNames(names);
  const message = `${progress.message}; waiting for the jobs on ${listed}`;
  const starts = busyNodes.holds
    ? status.held.filter(({ node }) => names.includes(node)).map(h => h.since)
    : observed.replicaSets.flatMap(each => each.status?.updatingSince ?? []);
  const allowed = busyNodes.maxWait < Infinity ? busyNodes.maxWait : 0;
  const overdueAt = starts.map(since => Date.parse(since) + allowed + PATIENCE);
  if (overdueAt.some(time => time <= now)) {
    return stalled('JobsDoNotEnd', message);
  }
  const deadline = nextDeadline(now, progress.deadline, overdueAt);
  return { ...progress, reason: 'WaitingForJobs', message, deadline };
}

function withTaints(
  observed: Observed,
  progress: RolloutProgress,
): RolloutProgress {
  const { now, taintsSeenAt } = observed;
  const bare = (busyStatus(observed)?.held ?? [])
    .filter(({ node }) => !taintsSeenAt?.has(node))
    .map(({ node, since }) => ({
      node,
      at: Date.parse(since) + TAINT_PATIENCE,
    }));
  const overdue = bare.filter(({ at }) => at <= now).map(({ node }) => node);
  if (overdue.length) {
    const message = `The taint that keeps new work off is not on ${listNames(overdue)}, so no agent is replaced there: see the controller's log, and check that it may patch nodes. ${progress.message}`;
    return stalled('NodeNotTainted', message);
  }
  const deadlines = [progress.deadline, ...bare.map(({ at }) => at)];
  return { ...progress, deadline: nextDeadline(now, deadlines) };
}

/** Adds the jobs in the way, and what keeps it from holding nodes, to the progress of an update or a starting canary. */
export function withBusyNodes(
  observed: Observed,
  { slots }: RolloutFleet,
  progress: RolloutProgress,
): RolloutProgress {
  const { strategy, daemonSet } = observed;
  const { busyNodes } = strategy;
  if (!busyNodes || !YIELDING.includes(progress.reason)) return progress;
  const needsHold =
    busyNodes.holds &&
    slots.some(s => s.content === 'outdated' && s.health === 'serving');
  if (needsHold && !observed.isPrivileged) {
    const message = `busyNodes.policy Wait taints nodes, which roll-outs in ${daemonSet.metadata.namespace} may not, so no serving agent is replaced: have an admin list the namespace in --privileged-rollout-namespaces, or set busyNodes.maxHeld to 0. ${progress.message}`;
    return stalled('NamespaceNotPrivileged', message);
  }
  return withTaints(observed, withJobs(observed, busyNodes, progress));
}
