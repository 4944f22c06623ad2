import {
  apiVersionOf,
  controllerOf,
  namespacedType,
  type KubeObject,
  type LabelSelector,
  type Manifest,
  type Pod,
  type PodTemplateSpec,
} from '../../kube';
import { EXTENDED_DAEMON_SETS, type ExtendedDaemonSet } from '../api/kinds';
import { ROLLOUT_ANNOTATIONS, ROLLOUT_LABELS } from '../api/names';
import { describeProblems, validateRollout } from '../api/validation';
import type { RolloutRefusal } from './rolloutActions';

/** Addresses Kubernetes' own DaemonSets. */
export const NATIVE_DAEMON_SETS = namespacedType(
  'apps/v1',
  'DaemonSet',
  'daemonsets',
);

/** Marks the successor of a DaemonSet once the move is over. */
const ADOPTED_FROM = 'mcad.dev/adopted-from';

/** The parts of Kubernetes' own DaemonSet that a migration reads. */
export interface NativeDaemonSet extends KubeObject {
  spec: {
    selector?: LabelSelector;
    template: PodTemplateSpec;
    updateStrategy?: { rollingUpdate?: { maxUnavailable?: number | string } };
  };
}

/** One step of a migration. Every patch is a merge patch, and every object has the DaemonSet's name. */
export type RolloutAdoptionStep = { description: string } & (
  | { action: 'createRollout'; manifest: Manifest }
  | { action: 'patchDaemonSet'; patch: object }
  /** List the namespace's pods at this step, and patch those that {@link podsToAdopt} returns. */
  | { action: 'labelPods'; patch: object }
  /** With this UID as precondition, and `propagationPolicy: Orphan`. */
  | { action: 'orphanDaemonSet'; uid: string }
  | { action: 'patchRollout'; patch: object }
);

/** The ExtendedDaemonSet as it ends up and the steps to get there, or why not. */
export type RolloutAdoptionPlan =
  | RolloutRefusal
  | { applies: true; manifest: Manifest; steps: RolloutAdoptionStep[] };

/** The pods of a DaemonSet that still lack the label of its successor. */
export function podsToAdopt(native: NativeDaemonSet, pods: readonly Pod[]) {
  const { uid, name } = native.metadata;
  return pods.filter(
    pod =>
      controllerOf(pod)?.uid === uid &&
      pod.metadata.labels?.[ROLLOUT_LABELS.daemonSet] !== name,
  );
}

function successorOf({ metadata, spec }: NativeDaemonSet) {
  const { name, namespace, labels } = metadata;
  // A DaemonSet that surges has 0 here, which would replace nothing.
  const given = spec.updateStrategy?.rollingUpdate?.maxUnavailable ?? 0;
  const maxUnavailable = parseInt(String(given), 10) > 0 ? given : 1;
  return {
    apiVersion: apiVersionOf(EXTENDED_DAEMON_SETS),
    kind: EXTENDED_DAEMON_SETS.kind,
    metadata: {
      name,
      namespace,
      labels,
      annotations: { [ROLLOUT_ANNOTATIONS.oldDaemonSet]: name },
    },
    // The DaemonSet's selector picks pods. Ours picks nodes, so it is not copied.
    spec: {
      template: spec.template,
      strategy: { canary: {}, rollingUpdate: { maxUnavailable } },
    },
  };
}

function whyNotAdopt(native: NativeDaemonSet, existing?: ExtendedDaemonSet) {
  const { name } = native.metadata;
  const owner = controllerOf(native);
  if (owner) {
    return `${owner.kind} ${owner.name} controls the DaemonSet, and would create it again`;
  }
  const replaces =
    existing?.metadata.annotations?.[ROLLOUT_ANNOTATIONS.oldDaemonSet];
  if (existing && replaces !== name) {
    return `an ExtendedDaemonSet named ${name} already exists`;
  }
  return describeProblems(validateRollout(successorOf(native)));
}

function unfreezing(name: string): RolloutAdoptionStep {
  return {
    action: 'patchRollout',
    description: `Unfreeze ExtendedDaemonSet ${name}, which replaces the pods within its budget`,
    patch: {
      metadata: {
        annotations: {
          [ROLLOUT_ANNOTATIONS.frozen]: null,
          // Left in place, it would delete the pods of a DaemonSet that came back, for ever.
          [ROLLOUT_ANNOTATIONS.oldDaemonSet]: null,
          [ADOPTED_FROM]: name,
        },
      },
    },
  };
}

/** The steps that are left once the DaemonSet is gone. Undefined if this is not its successor. */
export function planAdoptionEnd({
  metadata: { name, annotations = {} },
  status,
}: ExtendedDaemonSet): RolloutAdoptionStep[] | undefined {
  if (annotations[ADOPTED_FROM] === name) return [];
  if (annotations[ROLLOUT_ANNOTATIONS.oldDaemonSet] !== name) return undefined;
  // A freeze of a roll-out that has got further is someone's own, and stays.
  const hasGoneOn = status?.revisions?.some(
    ({ number, completedAt }) => number > 1 || completedAt,
  );
  const isFrozen = annotations[ROLLOUT_ANNOTATIONS.frozen] === 'true';
  return isFrozen && !hasGoneOn ? [unfreezing(name)] : [];
}

/**
 * Plans the move from a DaemonSet to an ExtendedDaemonSet of the same name. No step stops a pod: the
 * controller then replaces them within the budget. With the `existing` one, a broken-off move goes on.
 */
export function planRolloutAdoption(
  native: NativeDaemonSet,
  existing?: ExtendedDaemonSet,
): RolloutAdoptionPlan {
  const reason = whyNotAdopt(native, existing);
  if (reason) return { applies: false, reason };
  const { name, uid } = native.metadata;
  const { frozen } = ROLLOUT_ANNOTATIONS;
  const manifest = successorOf(native);
  const annotations = { ...manifest.metadata.annotations, [frozen]: 'true' };
  const labelled = {
    metadata: { labels: { [ROLLOUT_LABELS.daemonSet]: name } },
  };
  const updateStrategy = { type: 'OnDelete', rollingUpdate: null };
  const create: RolloutAdoptionStep = {
    action: 'createRollout',
    description: `Create ExtendedDaemonSet ${name}, frozen`,
    manifest: { ...manifest, metadata: { ...manifest.metadata, annotations } },
  };
  const handOver: RolloutAdoptionStep[] = [
    {
      action: 'patchDaemonSet',
      description: `Stop the updates of DaemonSet ${name}, and have it label any new pod`,
      patch: { spec: { updateStrategy, template: labelled } },
    },
    { action: 'labelPods', description: 'Label its pods', patch: labelled },
    {
      action: 'orphanDaemonSet',
      description: `Delete DaemonSet ${name}, and leave its pods running`,
      uid,
    },
    unfreezing(name),
  ];
  const steps = existing ? handOver : [create, ...handOver];
  return { applies: true, manifest, steps };
}
