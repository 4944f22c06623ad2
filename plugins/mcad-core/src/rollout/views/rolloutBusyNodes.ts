import { podKeyOfWrapper, wrapperKeyOfPod } from '../../appwrapper/model';
import { formatDuration, timeFromNow } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import {
  findBusyNodes,
  type BusyNode,
  type ClusterWork,
} from '../busy/findBusyNodes';
import { readStrategy } from '../strategy';

/** A wrapper, or a pod that belongs to none that the reader knows. */
export interface JobInTheWay {
  kind: 'AppWrapper' | 'Pod';
  namespace: string;
  name: string;
}

/** A node that a roll-out waits for, or keeps free of new work. */
export interface BusyNodeView {
  name: string;
  /** The pods that make it busy, whether or not their jobs are named. */
  pods: number;
  /** Only those that the reader may see. */
  jobs: JobInTheWay[];
  /** When they should have ended, if that is known. */
  until?: string;
  heldSince?: string;
  /** When `maxWait` runs out. Its wait has not begun while this is undefined. */
  deadline?: string;
  /** Undefined without `maxWait`. `Wait` is for a job that the update has requeued before. */
  afterMaxWait?: 'Proceed' | 'Requeue' | 'Wait';
}

/** The busy and held nodes of a roll-out. */
export interface BusyView {
  /** How many it waits for. `nodes` has the first of them. */
  count: number;
  nodes: BusyNodeView[];
  /** In milliseconds. Undefined without a limit. */
  maxWait?: number;
  /** Whether wrappers go back to the queue after `maxWait`. */
  requeues: boolean;
}

export function jobsOf({ pods, wrappers }: BusyNode): JobInTheWay[] {
  const known = new Set<string | undefined>(wrappers.map(podKeyOfWrapper));
  const loose = pods.filter(pod => !known.has(wrapperKeyOfPod(pod)));
  return [
    ...wrappers.map(({ object }) => ['AppWrapper', object.metadata] as const),
    ...loose.map(({ metadata }) => ['Pod', metadata] as const),
  ].map(([kind, { namespace = '', name }]) => ({ kind, namespace, name }));
}

/** `work` holds only what the reader may see, and gives the jobs their names. */
export function viewBusyNodes(
  daemonSet: ExtendedDaemonSet,
  work: ClusterWork | undefined,
  now: number,
): BusyView | undefined {
  const status = daemonSet.status?.busyNodes;
  if (!status) return undefined;
  const {
    podSelector,
    maxWait = Infinity,
    requeues = false,
  } = readStrategy(daemonSet).strategy?.busyNodes ?? {};
  const busy = work && findBusyNodes(work, podSelector, now);
  const held = new Map(status.held.map(({ node, since }) => [node, since]));
  const waiting = new Map(status.waitingFor.map(each => [each.node, each]));
  const nodes = [...new Set([...waiting.keys(), ...held.keys()])].map(name => {
    const seen = busy?.get(name);
    const {
      pods = seen?.pods.length ?? 0,
      until,
      deadline,
      afterMaxWait,
    } = waiting.get(name) ?? {};
    const jobs = seen ? jobsOf(seen) : [];
    return {
      name,
      pods,
      jobs,
      until,
      heldSince: held.get(name),
      deadline,
      afterMaxWait,
    };
  });
  const limit = maxWait < Infinity ? maxWait : undefined;
  return { count: status.count, nodes, maxWait: limit, requeues };
}

/** `ml/train, ml/tune`, or as much as can be said of jobs that the reader may not see. */
export function describeJobs({ jobs, pods }: BusyNodeView): string {
  const names = jobs.map(
    ({ kind, namespace, name }) =>
      `${kind === 'Pod' ? 'pod ' : ''}${namespace}/${name}`,
  );
  if (names.length) return names.join(', ');
  return pods ? `${pods} ${pods === 1 ? 'pod' : 'pods'}` : 'none';
}

/** When a node's jobs should end: `in 17m`, `overdue`, `unknown`, or `ended`. */
export function describeJobsEnd(
  { until, pods }: BusyNodeView,
  now: number,
): string {
  if (!until) return pods ? 'unknown' : 'ended';
  return Date.parse(until) > now ? timeFromNow(until, now) : 'overdue';
}

const EFFECTS = {
  Proceed: 'agent replaced under its jobs',
  Requeue: 'jobs requeued',
};

/** What will happen on a node, and when. */
export function describeTurn(
  { pods, until, deadline, afterMaxWait }: BusyNodeView,
  { maxWait = 0 }: Pick<BusyView, 'maxWait'>,
  now: number,
): string {
  const patiently = 'updated when its jobs end';
  if (!pods) return 'updated as soon as the budget has room';
  if (!afterMaxWait) return patiently;
  if (afterMaxWait === 'Wait')
    return `${patiently}, since one was requeued before`;
  const effect = EFFECTS[afterMaxWait];
  if (!deadline)
    return `${effect} ${formatDuration(maxWait)} after it is held, unless they end first`;
  if (Date.parse(deadline) <= now)
    return `${effect} as soon as the budget has room`;
  const atDeadline = `${effect} ${timeFromNow(deadline, now)}`;
  return Date.parse(until ?? '') <= Date.parse(deadline)
    ? `${patiently}, or else ${atDeadline}`
    : atDeadline;
}
