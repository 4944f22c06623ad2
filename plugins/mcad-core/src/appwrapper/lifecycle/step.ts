// What the lifecycle is told, and what it answers.
import type { ContainerEnd } from '../../evidence';
import type {
  Manifest,
  Node,
  NodeSelectorTerm,
  OwnerReference,
  Pod,
  ResourceType,
  VolumeClaim,
} from '../../kube';
import type { FlavorCatalog } from '../../placement';
import type {
  AppWrapperStatus,
  Preemption,
  Waiting,
  WrapperRecord,
} from '../api';
import type { ResizePatch } from '../elastic/resizePatches';
import type { ItemObject, Wrapper } from '../model';
import type { ProvisioningRequest } from './provisioning';

/** The queue's answer for one version of a wrapper. */
export type Verdict =
  | ({ admit: true } & Pick<
      WrapperRecord,
      | 'quota'
      | 'ageing'
      | 'overBudget'
      | 'backfill'
      | 'assignment'
      | 'devices'
      | 'elastic'
    >)
  /** With `problem`, a check has shown that its items can never be created. */
  | ({ admit: false; waiting: Waiting; problem?: string } & Pick<
      WrapperRecord,
      'devices' | 'runtimes'
    >);

/** The queue's order that an admitted wrapper release its resources. */
export type Eviction = Omit<Preemption, 'time'>;

/** The queue's order that an elastic wrapper change its size. */
export type Resize = Required<Pick<WrapperRecord, 'elastic'>> &
  Pick<WrapperRecord, 'backfill'>;

/**
 * What a wrapper must fit to be admitted: the nodes and its quota, its quota alone since an
 * autoscaler brings nodes, or nothing since another queue decides through `spec.suspend`.
 */
export type AdmitBy = 'capacity' | 'quota' | 'external';

/** What is known of the object that has an item's name. */
export type Sighting =
  /** `last` is how a watch last saw it. */
  | { is: 'unknown'; last?: ItemObject }
  | {
      is: 'absent';
      /** A dry run of its creation found nothing invalid. */
      passedDryRun?: boolean;
      /** A watch saw its deletion happen, so no ending of it was missed. */
      deletionWatched?: boolean;
    }
  | { is: 'present'; object: ItemObject }
  /** We have just asked for its deletion. */
  | { is: 'leaving' }
  /** Its watch is still starting, and will wake the wrapper. */
  | { is: 'awaited' }
  /** The API server turned down a request for it. */
  | {
      is: 'refused';
      message: string;
      passing: boolean;
      forbidden?: boolean;
      /** What it is refused for, where the item itself is not at fault. */
      ground?: 'OverQuota' | 'NotReady' | 'NoRight' | 'NoDryRun';
      hasTypo?: boolean;
    };

/** A claim that a wrapper owns, and the nodes that can reach its volume. */
export interface OwnClaim {
  object: VolumeClaim;
  nodeSelectorTerms?: NodeSelectorTerm[];
}

/** What the controller's flags mean for a wrapper's life. */
export interface LifecycleSettings {
  admitBy: AdmitBy;
  /** With an autoscaler, how many milliseconds new pods get to find their nodes. */
  nodeWait: number;
  /** Empty for none. */
  nodeHealthLabel: string;
  flavors: FlavorCatalog;
  /** The longest notice that a job gets, in milliseconds. Without it, none. */
  maxCheckpointGrace?: number;
}

export interface WrapperObservation {
  settings: LifecycleSettings;
  wrapper: Wrapper;
  /** For each item, how the cluster serves its kind; undefined when it does not. */
  types: (ResourceType | undefined)[];
  sightings: Sighting[];
  /** The pods that have its `podKeyOfWrapper`. */
  pods: readonly Pod[];
  claims?: readonly OwnClaim[];
  nodeOf(name: string): Node | undefined;
  /** Pods that a watch has seen interrupted since the last look. They may be gone by now. */
  lostPods?: readonly Pod[];
  /** Those of this attempt that a watch has seen, whose pods may be gone too. */
  failures?: ContainerEnd[];
  /** What its kubelet has said in Events of the volumes that it cannot mount. */
  failedMountsOf?(pod: Pod): string[];
  /** Undefined where the cluster serves no ProvisioningRequest. `refusal` is the API server's, to create it. */
  provisioning?(name: string): {
    request?: ProvisioningRequest;
    refusal?: string;
  };
  verdict?: Verdict;
  eviction?: Eviction;
  /** The queue has only just started, so `eviction` may be out of date. Its first cycle wakes those under notice. */
  awaitsCycle?: boolean;
  resize?: Resize;
  whyNotLarger?: string;
  /** The cap of its namespace, where that lowers its priority or could lower its ageing. */
  priorityCap?: number;
  /** From the PriorityClasses of its pods. */
  podPriority?: WrapperRecord['podPriority'];
  /** The names in `mcad.dev/after` that it need not wait for any more. */
  afterMet?: string[];
  /** Only for a wrapper that is known to come from a backup. `obstacle` is what that has left in its way. */
  restore?: { obstacle?: string };
  /** When the controller first saw the wrapper, as a MicroTime. */
  firstSeen: string;
  /** `digestOfCluster` for this wrapper. It is asked for only on a setback. */
  clusterDigest(): string;
  now: number;
}

/** An observation with the record as this step has changed it so far. `wrapper.record` is the stored one. */
export interface AttemptState extends WrapperObservation {
  record: WrapperRecord;
}

export interface WrapperEvent {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

export interface WriteStatus {
  do: 'write';
  status: AppWrapperStatus;
  /**
   * `dispatch` goes before all else, `confirm` at once unless many are being dispatched,
   * `report` in its turn, and `coalesce` after a short delay. `explain` is a `report` that gets
   * only a trickle while many are being dispatched.
   */
  urgency: 'dispatch' | 'confirm' | 'report' | 'explain' | 'coalesce';
  event?: WrapperEvent;
}

export type RestStep = { do: 'rest'; wakeAt?: number };

/** The one thing to do next. After it, observe and ask again. */
export type WrapperStep =
  | WriteStatus
  | { do: 'lookUp'; index: number }
  | {
      do: 'create' | 'dryRun';
      index: number;
      manifest: Manifest;
      refusesTypos: boolean;
    }
  | {
      do: 'delete';
      index: number;
      uid: string;
      force?: boolean;
      /** Of an object that may end meanwhile, or that another wrapper may come to share. */
      resourceVersion?: string;
    }
  /** Joins or leaves the wrappers that share an object. */
  | {
      do: 'setOwners';
      index: number;
      resourceVersion: string;
      ownerReferences: OwnerReference[];
    }
  | { do: 'forcePods'; pods: Pod[]; event: WrapperEvent }
  | { do: 'provision'; templates: Manifest[]; request: Manifest }
  /** One of the two statuses follows the patches. */
  | {
      do: 'resize';
      patches: ResizePatch[];
      done: WriteStatus;
      refused(cause: string): WriteStatus;
    }
  | { do: 'setFinalizers'; finalizers: string[] }
  | RestStep;
