import { podKeyOfWrapper, wrapperKeyOfPod } from '../../appwrapper/model';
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
    const { pods = seen?.pods.length ?? 0, until } = waiting.get(name) ?? {};
    const jobs = seen ? jobsOf(seen) : [];
    return { name, pods, jobs, until, heldSince: held.get(name) };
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
