// What the terminal and the portal are given of a wrapper. It is also their JSON output.
import type { ContainerEnd } from '../../evidence';
import type { LastAction } from '../../kube';
import type { Estimate } from '../../queuestatus/estimateSchema';
import type { ArrayView } from '../arrayTypes';
import type { EstimateView } from '../estimateView';
import type { ExpiryView } from '../expiryView';
import type { SizeView } from '../sizeView';
import type {
  EarlierAttempt,
  MemberWait,
  Preemption,
  Shortfall,
  TraceEntry,
  WrapperState,
} from '../../appwrapper/api';
import type { WrapperActionName, WrapperActionView } from './wrapperActions';
import type { WrapperName } from './wrapperNames';

/** An attempt that was followed by another, or by a wait for one. */
export interface AttemptView extends Omit<EarlierAttempt, 'reason'> {
  /** From 1. */
  number: number;
  /** One word for why it ended. */
  reason: string;
}

/** Where an attempt was found to fit. kube-scheduler may bind its pods to other nodes. */
export interface AssignmentView {
  /** Those that have pods, in the order of its items. */
  podSets: { nodes: { name: string; pods: number }[] }[];
  /** How many more an autoscaler was to add. */
  newNodes?: number;
}

/** What a wrapper runs under, and how its attempts have ended. */
export interface RunDetails {
  /** For queued Pods that start together. The entry has the name of the first, and is found by that of any. */
  podGroup?: string;
  /** Its controller, as `CronJob/nightly`. That of a task is its array. */
  madeBy?: string;
  /** As it asks for it. */
  priority: number;
  /** The PriorityClass of its pods, where that gives its priority. */
  priorityClass?: string;
  /** The one that counts: with its ageing, and under its cap. */
  effectivePriority: number;
  /** Those that its pods were given. */
  flavors?: string[];
  /** What a required topology has fixed, as `LABEL=VALUE`. */
  domains?: string[];
  /** Only for an elastic one, whose `demand` and `pods` go by its present size. */
  size?: SizeView;
  /** The controller has yet to take up a change of `priority`. */
  priorityPending?: true;
  /** Its namespace's cap, where that matters to it. */
  priorityCap?: number;
  /** For each quota tree, the leaf that it is charged to or waits for. */
  quota?: Record<string, string>;
  /** How often it has been admitted. */
  attempts: number;
  /** The container of this attempt that failed first, and perhaps one that did much later. */
  failures?: ContainerEnd[];
  /** Without a `limit` there is none. `nextAt` is the end of a pause. */
  retries: { used: number; limit?: number; nextAt?: string };
  /** The latest ten, earliest first. */
  earlierAttempts: AttemptView[];
  preemptionCount: number;
  /** The notice that it asks for, when one that it has ends, and its last reported checkpoint. */
  checkpoints?: { graceSeconds?: number; stopsAt?: string; lastAt?: string };
  /** The latest ten, earliest first. */
  preemptions: Pick<Preemption, 'time' | 'cause' | 'message'>[];
  /** `usedSeconds` are those of earlier attempts. While it runs, `endsAt` is when it will be stopped, by this or by an item's own deadline. */
  timeLimit?: { seconds: number; usedSeconds: number; endsAt?: string };
  /** It has failed, and keeps its items and its resources. Without `until`, for as long as it is left alone. */
  debugHold?: { until?: string };
}

/** Where a hub's wrapper is. All are undefined in a cluster that is no hub. */
export interface WrapperPlacement {
  /** The member that runs it, or that ran it to its end. */
  member?: string;
  /** Since when the hub has not seen that member. The rest is as last seen. */
  unknownSince?: string;
  /** While it waits, why each member does not take it. */
  memberReasons?: MemberWait[];
}

/** What a wrapper is doing, in a word that does not mislead as `status.state` can. */
export type WrapperStage =
  | 'Waiting'
  | 'On hold'
  | 'Starting'
  | 'Running'
  | 'Finishing'
  | 'Retrying'
  | 'Stopping'
  | 'Completed'
  | 'Failed'
  | 'Outcome unknown'
  | 'Deleting'
  | 'Unknown';

/** The stages that last until a wrapper is requeued. */
export const FINAL_STAGES: readonly WrapperStage[] = [
  'Completed',
  'Failed',
  'Outcome unknown',
];

export interface WrapperItemView {
  apiVersion?: string;
  kind?: string;
  name?: string;
  state:
    'Not created' | 'Created' | 'Succeeded' | 'Failed' | 'Deleted' | 'Unknown';
  /** The pods that it needs at once, by size. */
  podSets: { count: number; requests: Record<string, string> }[];
}

export interface WrapperView extends WrapperName, RunDetails, WrapperPlacement {
  namespace: string;
  uid: string;
  dialect: 'v1beta1' | 'v1beta2';
  /** The value on the wire. */
  state: WrapperState;
  stage: WrapperStage;
  /** One word for why it waits or how it ended, or `NoticeGiven` while it runs on under notice. */
  reason?: string;
  /** One word for what is wrong with its pods, or brought it to a bad end: `CrashLoopBackOff`, `OOMKilled`. */
  trouble?: string;
  /** The same in sentences, the cause first. */
  message: string;
  /** As they were when the cause began. */
  shortfalls?: Shortfall[];
  /** Its position in the queue, from 1, if it is among the first 500. */
  position?: number;
  /** When it should start, if it is among the first 500. */
  estimate?: EstimateView;
  /** Only for an array that has begun. */
  array?: ArrayView;
  /** The total that it needs, as quantities. */
  demand: Record<string, string>;
  pods: {
    expected: number;
    pending: number;
    running: number;
    /** Of those that count as running, the ones that keep crashing or whose node is down. */
    unhealthy?: number;
    succeeded: number;
    failed: number;
  };
  /** The Kubernetes user who submitted it. Undefined when that is unknown, as after a plain `kubectl apply`. */
  submitter?: string;
  createdAt: string;
  admittedAt?: string;
  finishedAt?: string;
  /** When it will be deleted. Only in the details of one wrapper. */
  expiry?: ExpiryView;
  items: WrapperItemView[];
  /** Only for a viewer who sees its pods, and so never on a hub. */
  assignment?: AssignmentView;
  /** The PersistentVolumeClaims that outlive its attempts, and are deleted with it. */
  claims: string[];
  /** Those of them that another wrapper has too, and that go only with the last. */
  sharedClaims?: string[];
  /** On a hub, the member that has its data, and so the only one that it goes back to. */
  dataOn?: string;
  warnings: string[];
  actions: Record<WrapperActionName, WrapperActionView>;
  lastAction?: LastAction;
  /** Its holds, releases, changes of priority and requeues, earliest first. Undefined for none. */
  trace?: TraceEntry[];
  /** What has happened to it, earliest first. */
  history: { time?: string; type: string; message?: string }[];
}

/** A wrapper's entry in `QueueStatus`. */
export interface QueueEntry {
  priority?: number;
  quota?: Record<string, string>;
  position: number;
  reason: string;
  message?: string;
  estimate?: Estimate;
}

export type StageWords = Pick<
  WrapperView,
  'stage' | 'reason' | 'trouble' | 'message'
>;

/** Which of the three lists has a job at this stage. */
export function listOfStage(stage: WrapperStage) {
  if (stage === 'Waiting' || stage === 'On hold') return 'waiting';
  return FINAL_STAGES.includes(stage) ? 'finished' : 'running';
}
