// What the parent says of the nodes that its replica sets wait for.
import type { Observed } from '../fleet/observe';
import type { Progress } from '../parent/progress';
import { nextDeadline } from '../snapshot';
import { listNames } from '../wording';
import type { BusyStatus } from './schemas';

/** A node that is held for this long past any `maxWait` needs a person. */
const PATIENCE = 24 * 3_600_000;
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

/** Adds the jobs in the way to the progress of an update or a starting canary. */
export function withBusyNodes(
  observed: Observed,
  progress: Progress,
): Progress {
  const { strategy, daemonSet, now } = observed;
  const { busyNodes } = strategy;
  if (!busyNodes || !YIELDING.includes(progress.reason)) return progress;
  const isFirst = daemonSet.status?.revisions?.length === 1;
  if (busyNodes.holds && !observed.isPrivileged && !isFirst) {
    const message = `busyNodes.policy Wait taints nodes, which roll-outs in ${daemonSet.metadata.namespace} may not, so no serving agent is replaced: have an admin list the namespace in --privileged-rollout-namespaces, or set busyNodes.maxHeld to 0. ${progress.message}`;
    return { type: 'Stalled', reason: 'NamespaceNotPrivileged', message };
  }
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
    return { type: 'Stalled', reason: 'JobsDoNotEnd', message };
  }
  const deadline = nextDeadline([progress.deadline, ...overdueAt], now);
  return { ...progress, reason: 'WaitingForJobs', message, deadline };
}
