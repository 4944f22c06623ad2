// All that the scheduler knows of a job. Adapters make these from objects.
import type { NodeRules, Resources } from '../placement';
import type { PodsOnNode } from './assignment';
import type { NodeBooking } from './bookings/booking';
import type { Charge } from './limits/limit';
import type { QuotaRequest } from './limits/quotaTree';
import type { Rank } from './order/rank';

/** The nodes that any of these rules allow. Equal rules have equal keys. */
export interface NodeFilter {
  key: string;
  /** Only pods that are held to a flavor get the nodes that its autoscaler could add. */
  anyOf: readonly (NodeRules & {
    hasFlavor?: boolean;
    backfillsHeld?: boolean;
  })[];
  /** The names of nodes that are barred whatever the rules say. */
  except?: ReadonlySet<string>;
  /** The nodes of its flavor. No reason speaks of the others. */
  scope?: NodeRules;
}

/** The pods of a group share the value of a node label. */
export interface TopologyRule {
  label: string;
  isRequired: boolean;
  /** Equal for the pod sets that go together. */
  group: string;
}

/** One or more pods of one size that may use the same nodes. */
export interface PodSet {
  /** What an assignment knows it by. */
  id?: string;
  count: number;
  requests: Resources;
  filter: NodeFilter;
  /** The required ones first. */
  topology?: readonly TopologyRule[];
  /** As under an anti-affinity to its own pods. */
  mostPerNode?: number;
  /** Its pods have preferences of their own, so they are not steered, and kube-scheduler spreads them. */
  placesItself?: boolean;
}

/** What a workload asks of a cluster's nodes. */
export interface Demand {
  podSets: readonly PodSet[];
  /** Where those are declared, what its pods will really ask for. */
  templates: readonly PodSet[];
  /** Some of its pods come only once others have ended. */
  hasLaterPods: boolean;
  /** How many nodes its pods can be kept off. */
  mostNodesAvoided: number;
}

/** A pod set that can use more pods than it has. */
export interface ElasticSet {
  id: string;
  /** How many more. */
  headroom: number;
  /** What each of them asks of the quota trees, and is charged. */
  quota: Resources;
  charges: readonly Charge[];
}

/** How bookings bear on a workload at one destination. */
interface BookingConstraints {
  /** Its demand, were nothing booked. */
  whole: Demand;
  /** Those whose nodes it may not use, by their starts. */
  barredBy: readonly NodeBooking[];
  avoidNodes: readonly string[];
  /** The first start of those whose nodes it may use only until then. */
  goneBy?: number;
  /** Those that are booked for it. */
  ownNodes: ReadonlySet<string>;
}

/** A cluster and flavors that a workload may be assigned to, and what it would ask and be charged there. */
export interface Destination {
  cluster: string;
  /** By the ID of each pod set that is held to one. */
  flavors?: Readonly<Record<string, string>>;
  /** The lower is tried first. */
  rank?: number;
  demand: Demand;
  quota: QuotaRequest;
  charges: readonly Charge[];
  /** Its demand has the smallest size of each. */
  elastic?: readonly ElasticSet[];
  /** Set only by a cycle, which has taken the booked nodes out of its demand. */
  booked?: BookingConstraints;
}

/** The flavors that its pods are held to, by name. Undefined when there is none. */
export function flavorsAt({ flavors = {} }: Destination) {
  const names = [...new Set(Object.values(flavors))].filter(Boolean).sort();
  return names.length > 0 ? names : undefined;
}

/**
 * Everything that a decision reads of a pending workload, but for its position in the queue.
 * Workloads that are equal in all of it share one such object, and so one answer.
 */
export interface EquivalenceClass {
  /** Whatever its flavors. */
  quota: QuotaRequest;
  destinations: readonly Destination[];
  /** What it preempts with: under its cap, and without ageing. */
  priority: number;
  /** How much of that it owes to the class of its pods. */
  ofPods?: number;
  /** An earlier release queued it. Neither use, turns nor the class of another's pods count against it. */
  predatesUpgrade?: boolean;
  /** Its priority in the queue, if that changes as it waits. */
  ageing?: { slope: number; from: number; cap: number };
  /** How long after its admission it has surely gone, whatever befalls it. */
  goneWithin: number;
  /** Others are being evicted for it. */
  isNominated: boolean;
  /** Those are all to start again elsewhere. */
  isDefragmenting?: boolean;
  mayEvict: boolean;
  /** Once it has started it cannot queue again. */
  runsOnce?: boolean;
  /** Nothing shows yet that it would start, so it takes no capacity that was freed for another. */
  isUnchecked?: boolean;
  /** The IDs of the workloads that it has made way for, which are safe from it. */
  spares: readonly string[];
  /** Its ID, once it has been preempted so often that it may be in a ring of preemptions. */
  idInRing?: string;
}

/** How surely a workload ends. Capacity is sought behind the surest first. */
export const CERTAINTY = { byLimit: 0, sometime: 1, never: 2 } as const;
export type Certainty = (typeof CERTAINTY)[keyof typeof CERTAINTY];

/** `time` is `Infinity` unless it ends by a limit. */
export interface WorkloadEnd {
  certainty: Certainty;
  time: number;
}

export interface PendingWorkload extends Rank {
  equivalenceClass: EquivalenceClass;
  /** Namespaces take turns, and so do the submitters of each. */
  namespace?: string;
  submitter?: string;
  /** It keeps its position, and is not tried. */
  isPaused: boolean;
  /** From when capacity may be reserved for it. */
  reserveAt: number;
  /** Counted from its admission. */
  end: WorkloadEnd;
  /** An operator may make its pods after those of later admissions. */
  hasLatePods: boolean;
  lastPreemptedBy?: string;
}

/** Pods that are expected, and have no node yet. */
export interface UnboundPods {
  podSets: readonly PodSet[];
  /** For each set, where its assignment puts them. */
  assigned?: readonly (readonly PodsOnNode[])[];
  avoidNodes?: readonly string[];
  /** Until then they may come after the pods of later admissions. */
  lateUntil?: number;
  /** They replace pods that have had nodes. */
  areReplacements?: boolean;
}

/** Pods that an elastic workload can do without. They are a workload of their own, with its ID. */
interface Surplus {
  set: string;
  count: number;
  /** How many pods the set has in all. */
  of: number;
  /** Of its one pod, if that has a node. */
  name?: string;
  /** The lowest goes first. With `isOrdered`, none can go before those. */
  position: number;
  isOrdered: boolean;
}

/** What a workload that may be restarted elsewhere would ask for again. */
export interface Movable {
  /** With the one destination that it has. */
  asks: EquivalenceClass;
  notBefore: number;
  /** The IDs of those that it has been moved for. It never is twice for one. */
  movedFor: readonly string[];
}

/** Where a workload that is being moved is to start again. */
export interface KeptPlace {
  /** The ID of the workload that it moves for. */
  by: string;
  destination: Destination;
  /** For each pod set. */
  nodes: readonly (readonly PodsOnNode[])[];
}

/** Work that takes capacity or quota. Its `priority` includes the ageing that it was admitted with. */
export interface AdmittedWorkload extends Rank {
  cluster: string;
  pods: readonly PodsOnNode[];
  unbound?: UnboundPods;
  quota: QuotaRequest;
  charges: readonly Charge[];
  admittedAt: number;
  /** Undefined for work that the queue does not manage, whose end nothing waits for. */
  end?: WorkloadEnd;
  isPreemptible?: boolean;
  /** It is charged to a quota, though the queue never admitted it. */
  isUnqueued?: boolean;
  /** The IDs of those who have preempted it more than once by priority. */
  oftenPreemptedBy?: readonly string[];
  /** It is on its way out. After that time it counts as stuck. */
  leavingUntil?: number;
  /** The ID of the workload that it is leaving for. */
  evictedFor?: string;
  /** It runs on until then to write a checkpoint, and its eviction can still be taken back. */
  noticeUntil?: number;
  /** It is evicted neither for its team's use, nor for the class of another's pods. */
  predatesUpgrade?: boolean;
  /** Until then nobody evicts it. */
  guaranteedUntil?: number;
  /** An eviction loses only its work since then. */
  checkpointedAt?: number;
  /** It runs on held nodes, and nobody waits for it there. */
  backfillsHeld?: boolean;
  surplus?: Surplus;
  movable?: Movable;
  /** Each cycle keeps this for the workload with its ID. */
  place?: KeptPlace;
  /** For each set that may grow, a destination with that one elastic set and no pod. */
  growth?: {
    destinations: readonly Destination[];
    notBefore: number;
    /** Why other sets may not. */
    limitedBy?: 'BudgetSpent';
  };
}

export interface SchedulerSettings {
  /** False when only quota counts, as with an autoscaler. */
  checksNodes: boolean;
  preemption: boolean;
  /** For how long after its admission a workload is not evicted. */
  guaranteedRunTime?: number;
  /** A reservation's patience is a multiple of this. */
  reserveAfter?: number;
  /** Of the use that fair share compares. Without it, borrowers go by rank. */
  halfLife?: number;
  /** How much later a workload may start, and so end, when it needs new nodes. */
  nodeWait?: number;
  /** Nothing passes the first workload that could ever fit. It is there to compare with. */
  strictOrder?: boolean;
  /** Which of the clusters that have capacity gets a workload. */
  clusterPolicy: ClusterPolicy;
}

export type ClusterPolicy = 'spread' | 'pack' | 'ordered';
