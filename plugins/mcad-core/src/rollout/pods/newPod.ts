import {
  controllerReference,
  memoizeByObject,
  type Affinity,
  type ManifestMeta,
  type OwnerReference,
  type Pod,
  type PodSpec,
  type Toleration,
} from '../../kube';
import { HOLD_TAINT } from '../../placement';
import {
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  type ExtendedDaemonSet,
  type ReplicaSet,
} from '../api/kinds';
import { AUTOSCALER_KEY, ROLLOUT_LABELS, STAMPS } from '../api/names';
import { md5Hex, suffixedName } from '../revisions/naming';
import { digestOf, templateHashOf } from '../revisions/replicaSets';
import type { Overrides } from './overrides';

/** An agent's pod that is yet to be created. */
export type RolloutPodManifest = {
  apiVersion: 'v1';
  kind: 'Pod';
  metadata: ManifestMeta & { name: string };
  spec: PodSpec;
};

const tolerate = (effect: string, troubles: string[]): Toleration[] =>
  troubles.map(trouble => ({
    key: `node.kubernetes.io/${trouble}`,
    operator: 'Exists',
    effect,
  }));

/** Those of the DaemonSet controller, and our own hold. */
const AGENT_TOLERATIONS = [
  ...tolerate('NoExecute', ['not-ready', 'unreachable']),
  ...tolerate('NoSchedule', [
    'disk-pressure',
    'memory-pressure',
    'pid-pressure',
    'unschedulable',
  ]),
  { key: HOLD_TAINT, operator: 'Exists', effect: 'NoSchedule' },
];

/** A revision's pod spec with the tolerations that every agent gets. */
export const agentSpec = memoizeByObject(
  ({ spec: { template } }: ReplicaSet): PodSpec => {
    const { tolerations = [], hostNetwork } = template.spec;
    const ofHost = hostNetwork ? ['network-unavailable'] : [];
    return {
      ...template.spec,
      tolerations: [
        ...tolerations,
        ...AGENT_TOLERATIONS,
        ...tolerate('NoSchedule', ofHost),
      ],
    };
  },
);

/** Leaves the binding to the scheduler, which may then preempt on that one node. */
function pinTo(node: string, affinity: Affinity | undefined): Affinity {
  const pin = { key: 'metadata.name', operator: 'In', values: [node] };
  const terms = affinity?.nodeAffinity
    ?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [{}];
  const nodeSelectorTerms = terms.map(term => ({
    ...term,
    matchFields: [
      ...(term.matchFields ?? []).filter(({ key }) => key !== pin.key),
      pin,
    ],
  }));
  return {
    ...affinity,
    nodeAffinity: {
      ...affinity?.nodeAffinity,
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
    },
  };
}

function defined(record: Record<string, string | undefined>) {
  return Object.fromEntries(
    Object.entries(record).filter(
      (entry): entry is [string, string] => entry[1] !== undefined,
    ),
  );
}

/** Where a pod goes, and as part of what. */
export interface PodPlacement {
  node: string;
  overrides: Overrides;
  /** The number of the revision that it is a canary of. */
  canaryRevision?: number;
  /** The `updatingSince` of the update that is to blame if the node now goes down. */
  update?: string;
  /** The pod that keeps serving beside it, with `maxSurge`. */
  beside?: Pod;
}

/** With the ExtendedDaemonSet as a second owner, a pod outlives the deletion of its replica set. */
export function podOwners(
  daemonSet: ExtendedDaemonSet,
  replicaSet: ReplicaSet,
): OwnerReference[] {
  const parent = controllerReference(EXTENDED_DAEMON_SETS, daemonSet);
  return [
    controllerReference(ROLLOUT_REPLICA_SETS, replicaSet),
    { ...parent, controller: false },
  ];
}

/** A node has two names for its pods, and the second only for a surge. */
function podName(daemonSet: string, { node, beside }: PodPlacement): string {
  const nameFor = (place: string) =>
    suffixedName(daemonSet, md5Hex(`${daemonSet}/${place}`).slice(0, 12));
  const usual = nameFor(node);
  return beside?.metadata.name === usual ? nameFor(`${node}/surge`) : usual;
}

/**
 * A revision's pod for one node. Its name depends on the node and not on the revision, so the API
 * server itself refuses a second pod there, whatever a cache shows.
 */
export function newPod(
  daemonSet: ExtendedDaemonSet,
  replicaSet: ReplicaSet,
  placement: PodPlacement,
): RolloutPodManifest {
  const { node, overrides, canaryRevision, update } = placement;
  const { name, namespace } = daemonSet.metadata;
  const { labels, annotations, finalizers } =
    replicaSet.spec.template.metadata ?? {};
  const spec = agentSpec(replicaSet);
  const setting = overrides.setting?.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: podName(name, placement),
      namespace,
      finalizers,
      labels: defined({
        ...labels,
        [ROLLOUT_LABELS.daemonSet]: name,
        [ROLLOUT_LABELS.replicaSet]: replicaSet.metadata.name,
        [ROLLOUT_LABELS.canary]: canaryRevision ? 'true' : undefined,
        [ROLLOUT_LABELS.settingName]: setting?.name
          .slice(0, 63)
          .replace(/[-.]+$/, ''),
        [ROLLOUT_LABELS.settingNamespace]: setting?.namespace,
      }),
      annotations: defined({
        ...annotations,
        [AUTOSCALER_KEY]: 'true',
        [STAMPS.templateHash]: templateHashOf(replicaSet),
        [STAMPS.templateDigest]: digestOf(replicaSet),
        [STAMPS.nodeHash]: overrides.nodeHash,
        [STAMPS.overridesHash]: overrides.hash,
        [STAMPS.canaryRevision]: canaryRevision?.toString(),
        [STAMPS.update]: update,
      }),
      ownerReferences: podOwners(daemonSet, replicaSet),
    },
    spec: {
      ...spec,
      affinity: pinTo(node, spec.affinity),
      containers: spec.containers.map(container => {
        const resources = overrides.resources.get(container.name);
        return resources ? { ...container, resources } : container;
      }),
    },
  };
}
