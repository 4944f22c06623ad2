import type { KubeObject, Node, Pod, PolicyState } from '../kube';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonSetReplicaSet,
  ExtendedDaemonsetSetting,
} from './api/kinds';
import type { VerdictInputs } from './verdicts/findings';
import type { ClusterWork } from './busy/findBusyNodes';

/** What the API server said, and when to ask again. */
export interface PodRefusal {
  message: string;
  retryAt: number;
}

/** What both loops observe of one roll-out. The lists may hold objects of others, which are ignored. */
export interface RolloutSnapshot {
  daemonSet: ExtendedDaemonSet;
  replicaSets: readonly ExtendedDaemonSetReplicaSet[];
  pods: readonly Pod[];
  nodes: readonly Node[];
  settings: readonly ExtendedDaemonsetSetting[];
  /** Its metadata is enough. */
  podTemplate?: KubeObject;
  /** The API server's latest refusal to create a replica set. */
  replicaSetRefusal?: string;
  /** Its latest refusals of pod writes and dry runs, by the `subject` that each came with. */
  podRefusals?: ReadonlyMap<string, PodRefusal>;
  /** The subjects of the dry runs that it accepted. Without it, none is needed. */
  acceptedPods?: ReadonlySet<string>;
  /** Without it, every spec counts as checked. */
  policy?: PolicyState;
  /** The ends of jobs and the answers to queries, for a canary with verdicts. */
  verdictInputs?: VerdictInputs;
  /** Needed only with `strategy.busyNodes`. Without it, every node is idle. */
  work?: ClusterWork;
  /** Whether an admin lets its namespace taint nodes, requeue jobs and query Prometheus. */
  isPrivileged?: boolean;
  /** Since when each held node has been seen with its taint. */
  taintsSeenAt?: ReadonlyMap<string, number>;
}

/** An Event to record once the status that it tells of is written. */
export interface RolloutEvent {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

type Deadlines = number | undefined | readonly (number | undefined)[];

/** The earliest of these times that is still to come. */
export function nextDeadline(now: number, ...times: Deadlines[]) {
  let next = Infinity;
  for (const time of times.flat()) {
    if (time !== undefined && time > now && time < next) next = time;
  }
  return next === Infinity ? undefined : Math.ceil(next);
}

/** Timestamps drop their fractions. Adding this to one keeps a limit from striking early. */
export const ROUNDING = 1000;
