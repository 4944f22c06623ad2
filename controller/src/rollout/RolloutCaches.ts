import { POD_TEMPLATES, type WatchCache } from '@mcad/kube';
import {
  bookedFromOf,
  EXTENDED_DAEMON_SETS,
  holdingRolloutOf,
  keyOf,
  POLICY_NAMES,
  readWrapper,
  ROLLOUT_ANNOTATIONS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  slimMetadata,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet as ReplicaSet,
  type ExtendedDaemonsetSetting as Setting,
  type KubeObject,
  type Node,
  type Pod,
  type RolloutSnapshot,
} from '@mcad/core';
import type { Options } from '../options/options';
import { labelledRollout, ownerKey } from '../runtime/Caches';
import type { Runtime } from '../runtime/Component';
import { watchPolicy, type PolicyWatch } from '../runtime/policyWatch';
import type { WrapperStore } from '../runtime/WrapperStore';
import { VerdictSources } from './VerdictSources';

/** The key of a replica set's parent, or for an orphan, of the one that would adopt it. */
export function parentOfReplicaSet(replicaSet: ReplicaSet): string | undefined {
  return (
    ownerKey(replicaSet, EXTENDED_DAEMON_SETS.kind) ??
    labelledRollout(replicaSet)
  );
}

export function parentOfSetting({ metadata, spec }: Setting): string {
  return `${metadata.namespace}/${spec?.reference?.name}`;
}

function replacedDaemonSet({ metadata }: KubeObject): string | undefined {
  const name = metadata.annotations?.[ROLLOUT_ANNOTATIONS.oldDaemonSet];
  return name && `${metadata.namespace}/${name}`;
}

/** What the roll-outs' loops observe. Every key is that of an ExtendedDaemonSet. */
export class RolloutCaches {
  readonly daemonSets: WatchCache<ExtendedDaemonSet>;
  readonly replicaSets: WatchCache<ReplicaSet>;
  readonly settings: WatchCache<Setting>;
  readonly podTemplates: WatchCache;
  readonly verdictSources: VerdictSources;
  readonly pods: WatchCache<Pod>;
  readonly nodes: WatchCache<Node>;
  /** Undefined when an admin has chosen to do without it. */
  readonly policy?: PolicyWatch;
  private readonly options: Options;
  /** Those of the queue, if it runs. */
  readonly wrappers: () => WrapperStore | undefined;
  private readonly taintsSeenAt = new Map<string, number>();

  constructor({ caches, options }: Runtime) {
    this.options = options;
    this.daemonSets = caches.add<ExtendedDaemonSet>(EXTENDED_DAEMON_SETS, {
      indexes: {
        replaces: replacedDaemonSet,
        busyPolicy: ({ spec }) => spec?.strategy?.busyNodes?.policy,
      },
    });
    this.replicaSets = caches.add(ROLLOUT_REPLICA_SETS, {
      indexes: { namespace: ({ metadata }) => metadata.namespace },
    });
    this.settings = caches.add(ROLLOUT_SETTINGS, {
      indexes: { parent: parentOfSetting },
    });
    this.podTemplates = caches.add(POD_TEMPLATES, {
      transform: ({ metadata }) => ({ metadata: slimMetadata(metadata) }),
    });
    this.verdictSources = new VerdictSources(options, this);
    this.pods = caches.pods;
    this.nodes = caches.nodes;
    this.wrappers = () => caches.wrappers;
    this.nodes.onChange((was, is) =>
      this.noteTaint((is ?? was)?.metadata.name ?? '', is),
    );
    if (options.requirePolicy) {
      this.policy = watchPolicy(caches, POLICY_NAMES.rollouts);
    }
  }

  /** The roll-outs that may count a pod as theirs. */
  parentsOfPod(pod: Pod): (string | undefined)[] {
    const owner = ownerKey(pod, ROLLOUT_REPLICA_SETS.kind);
    const replicaSet = owner ? this.replicaSets.get(owner) : undefined;
    const native = ownerKey(pod, 'DaemonSet');
    const heirs = native ? this.daemonSets.byIndex('replaces', native) : [];
    return [
      labelledRollout(pod),
      replicaSet && parentOfReplicaSet(replicaSet),
      ...heirs.map(keyOf),
    ];
  }

  private forBusyNodes({ spec }: ExtendedDaemonSet) {
    if (!spec?.strategy?.busyNodes) return undefined;
    const wrappers = this.wrappers()?.list() ?? [];
    return {
      work: {
        pods: this.pods.list(),
        wrappers: wrappers.map(each => readWrapper(each)),
      },
      taintsSeenAt: this.taintsSeenAt,
    };
  }

  private noteTaint(name: string, node: Node | undefined): void {
    if (!node || holdingRolloutOf(node) === undefined)
      this.taintsSeenAt.delete(name);
    // While it takes backfill, its taint does not keep every pod off.
    else if (bookedFromOf(node)) this.taintsSeenAt.set(name, Infinity);
    else if ((this.taintsSeenAt.get(name) ?? Infinity) === Infinity)
      this.taintsSeenAt.set(name, Date.now());
  }

  snapshot(key: string): RolloutSnapshot | undefined {
    const daemonSet = this.daemonSets.get(key);
    if (!daemonSet) return undefined;
    const { namespace = '' } = daemonSet.metadata;
    // Those of other parents too, since a new one must not take their names.
    const replicaSets = this.replicaSets.byIndex('namespace', namespace);
    const native = replacedDaemonSet(daemonSet);
    const pods = new Set([
      ...this.pods.byIndex('rollout', key),
      ...replicaSets
        .filter(each => parentOfReplicaSet(each) === key)
        .flatMap(each => this.pods.byIndex('replicaSet', keyOf(each))),
      ...(native ? this.pods.byIndex('nativeDaemonSet', native) : []),
    ]);
    return {
      daemonSet,
      replicaSets,
      pods: [...pods],
      nodes: this.nodes.list(),
      settings: this.settings.byIndex('parent', key),
      podTemplate: this.podTemplates.get(key),
      isPrivileged:
        this.options.privilegedRolloutNamespaces.includes(namespace),
      ...this.forBusyNodes(daemonSet),
      verdictInputs: this.verdictSources.inputsFor(key),
      policy: {
        required: this.options.requirePolicy,
        trustEarlier: this.options.trustExistingRollouts,
        inForceSince: this.policy?.inForceSince(),
      },
    };
  }
}
