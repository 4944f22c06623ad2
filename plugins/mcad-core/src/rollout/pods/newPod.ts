import {
  controllerReference,
  type Affinity,
  type ManifestMeta,
  type PodSpec,
  type Toleration,
} from '../../kube';
import { HOLD_TAINT } from '../../placement';
import {
  ROLLOUT_REPLICA_SETS,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet as ReplicaSet,
} from '../api/kinds';
import { AUTOSCALER_KEY, ROLLOUT_LABELS, STAMPS } from '../api/names';
import { md5Hex, suffixedName } from '../revisions/naming';
import { templateHashOf } from '../revisions/replicaSets';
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

const AGENT_TOLERATIONS = [
  ...tolerate('NoExecute', ['not-ready', 'unreachable']),
  ...tolerate('NoSchedule', [
    'disk-pressure',
    'memory-pressure',
    'unschedulable',
    'network-unavailable',
  ]),
  { key: HOLD_TAINT, operator: 'Exists', effect: 'NoSchedule' },
];

/** A revision's pod spec with the tolerations that every agent gets. */
export function agentSpec({ spec: { template } }: ReplicaSet): PodSpec {
  const { tolerations = [] } = template.spec;
  return {
    ...template.spec,
    tolerations: [...tolerations, ...AGENT_TOLERATIONS],
  };
}

/** Leaves the binding to the scheduler, which may then make room on that one node. */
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
export interface Placement {
  node: string;
  overrides: Overrides;
  /** The number of the revision that it is a canary of. */
  canaryRevision?: number;
  /** The `updatingSince` of the update that is to blame if the node now goes down. */
  update?: string;
}

/**
 * A revision's pod for one node. Its name depends on the node and not on the revision, so the API
 * server itself refuses a second pod there, whatever a cache shows.
 */
export function newPod(
  daemonSet: ExtendedDaemonSet,
  replicaSet: ReplicaSet,
  { node, overrides, canaryRevision, update }: Placement,
): RolloutPodManifest {
  const { name, namespace } = daemonSet.metadata;
  const { labels, annotations, finalizers } =
    replicaSet.spec.template.metadata ?? {};
  const spec = agentSpec(replicaSet);
  const setting = overrides.setting?.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: suffixedName(name, md5Hex(`${name}/${node}`).slice(0, 12)),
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
        [STAMPS.nodeHash]: overrides.nodeHash,
        [STAMPS.overridesHash]: overrides.hash,
        [STAMPS.canaryRevision]: canaryRevision?.toString(),
        [STAMPS.update]: update,
      }),
      ownerReferences: [controllerReference(ROLLOUT_REPLICA_SETS, replicaSet)],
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
