import {
  apiVersionOf,
  controllerOf,
  type KubeObject,
  type LabelSelector,
  type Manifest,
  type Pod,
  type PodTemplateSpec,
} from '../../kube';
import { EXTENDED_DAEMON_SETS, type ExtendedDaemonSet } from '../api/kinds';
import { ROLLOUT_ANNOTATIONS, ROLLOUT_LABELS, STAMPS } from '../api/names';
import { LONGEST_HISTORY } from '../api/specSchemas';
import { describeProblems, validateRollout } from '../api/validation';
import { templateDigest, tidyTemplate } from '../revisions/canonicalForm';
import { LAST_APPLIED, RESTARTED_AT } from '../revisions/replicaSets';
import { resolveCount } from '../strategy';
import { refuse } from './rolloutActions';

/** Annotation that mcad sets on an ExtendedDaemonSet: `canary adopt` has finished taking a DaemonSet over. */
const ADOPTED_FROM = 'mcad.dev/adopted-from';

const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';
const POD_GENERATION = 'pod-template-generation';
const POD_HASH = 'controller-revision-hash';
const NOT_OF_MANIFEST = new Set<string>([
  ROLLOUT_LABELS.daemonSet,
  STAMPS.templateDigest,
  RESTARTED_AT,
]);

/** The parts of Kubernetes' own DaemonSet that a migration reads. */
export interface NativeDaemonSet extends KubeObject {
  spec: {
    selector?: LabelSelector;
    template: PodTemplateSpec;
    minReadySeconds?: number;
    revisionHistoryLimit?: number;
    updateStrategy?: {
      type?: string;
      rollingUpdate?: {
        maxUnavailable?: number | string;
        maxSurge?: number | string;
      };
    };
  };
  status?: {
    observedGeneration?: number;
    currentNumberScheduled?: number;
    updatedNumberScheduled?: number;
  };
}

/** One step of a migration. Every patch is a merge patch, and every object has the DaemonSet's name. */
export type RolloutAdoptionStep = { description: string } & (
  | { action: 'createRollout'; manifest: Manifest }
  | { action: 'patchDaemonSet'; patch: object }
  /** List the namespace's pods at this step, and patch those that {@link podsToAdopt} returns. */
  | { action: 'labelPods' }
  /** With this UID as precondition, and `propagationPolicy: Orphan`. */
  | { action: 'orphanDaemonSet'; uid: string }
  | { action: 'patchRollout'; patch: object }
);

/** The DaemonSet's template as a person would write it, without what a restart or a broken-off move has added. */
function templateOf({ spec: { template } }: NativeDaemonSet): PodTemplateSpec {
  const { labels = {}, annotations = {} } = template.metadata ?? {};
  const own = (map: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(map).filter(([key]) => !NOT_OF_MANIFEST.has(key)),
    );
  const metadata = { labels: own(labels), annotations: own(annotations) };
  return tidyTemplate({ ...template, metadata });
}

/** What makes a pod the successor's and, if it runs the DaemonSet's present template, up to date. */
function marksFor(native: NativeDaemonSet, isUpdated: boolean) {
  const digest = templateDigest(templateOf(native));
  return {
    metadata: {
      labels: { [ROLLOUT_LABELS.daemonSet]: native.metadata.name },
      ...(isUpdated && { annotations: { [STAMPS.templateDigest]: digest } }),
    },
  };
}

/** The DaemonSet controller's hashes for the present template, told by its pods. */
function updatedHashes(native: NativeDaemonSet, pods: Pod[]) {
  const { metadata, spec, status = {} } = native;
  const digest = spec.template.metadata?.annotations?.[STAMPS.templateDigest];
  // The marks that a broken-off move put on the template made a generation of their own.
  const generation =
    Number(metadata.annotations?.[TEMPLATE_GENERATION]) - (digest ? 1 : 0);
  const isAllUpdated =
    status.updatedNumberScheduled !== undefined &&
    status.observedGeneration === metadata.generation &&
    status.updatedNumberScheduled === status.currentNumberScheduled;
  const updated = pods.filter(
    ({ metadata: { labels, annotations, deletionTimestamp } }) =>
      (isAllUpdated && !deletionTimestamp) ||
      annotations?.[STAMPS.templateDigest] ||
      Number(labels?.[POD_GENERATION]) === generation,
  );
  return new Set(updated.map(pod => pod.metadata.labels?.[POD_HASH]));
}

/** The pods of a DaemonSet that are not yet marked for its successor, each with its merge patch. */
export function podsToAdopt(
  native: NativeDaemonSet,
  pods: readonly Pod[],
): { pod: Pod; patch: object }[] {
  const { uid, name } = native.metadata;
  const own = pods.filter(pod => controllerOf(pod)?.uid === uid);
  const hashes = updatedHashes(native, own);
  return own.flatMap(pod => {
    const { labels, annotations } = pod.metadata;
    const isUpdated = hashes.has(labels?.[POD_HASH]);
    const isMarked =
      labels?.[ROLLOUT_LABELS.daemonSet] === name &&
      (!isUpdated || annotations?.[STAMPS.templateDigest]);
    return isMarked ? [] : { pod, patch: marksFor(native, isUpdated) };
  });
}

function strategyOf({ spec }: NativeDaemonSet) {
  const { type, rollingUpdate = {} } = spec.updateStrategy ?? {};
  if (type === 'OnDelete') return { type };
  const { maxSurge = 0, maxUnavailable = 1 } = rollingUpdate;
  if (resolveCount(maxSurge, 1) > 0) return { rollingUpdate: { maxSurge } };
  const isSet = resolveCount(maxUnavailable, 1) > 0;
  return { rollingUpdate: { maxUnavailable: isSet ? maxUnavailable : 1 } };
}

function successorOf(native: NativeDaemonSet) {
  const { name, namespace, labels } = native.metadata;
  const { minReadySeconds, revisionHistoryLimit } = native.spec;
  return {
    apiVersion: apiVersionOf(EXTENDED_DAEMON_SETS),
    kind: EXTENDED_DAEMON_SETS.kind,
    metadata: { name, namespace, labels },
    // The DaemonSet's selector picks pods. Ours picks nodes, so it is not copied.
    spec: {
      template: templateOf(native),
      minReadySeconds,
      revisionHistoryLimit:
        revisionHistoryLimit && Math.min(revisionHistoryLimit, LONGEST_HISTORY),
      strategy: { canary: {}, ...strategyOf(native) },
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

function unfreezing(name: string, created?: Manifest): RolloutAdoptionStep {
  return {
    action: 'patchRollout',
    description: `Unfreeze ExtendedDaemonSet ${name}, which takes the pods over as they are`,
    patch: {
      metadata: {
        annotations: {
          [ROLLOUT_ANNOTATIONS.frozen]: null,
          // Left in place, it would delete the pods of a DaemonSet that came back, for ever.
          [ROLLOUT_ANNOTATIONS.oldDaemonSet]: null,
          [ADOPTED_FROM]: name,
          // With it, a client-side `kubectl apply` removes the fields that it leaves out.
          [LAST_APPLIED]: created && JSON.stringify(created),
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
 * Plans the move from a DaemonSet to an ExtendedDaemonSet of the same name. No step stops a pod, and
 * those that are up to date stay. With the `existing` one, a broken-off move goes on.
 */
export function planRolloutAdoption(
  native: NativeDaemonSet,
  existing?: ExtendedDaemonSet,
) {
  const reason = whyNotAdopt(native, existing);
  if (reason) return refuse(reason);
  const { name, uid } = native.metadata;
  const { frozen, oldDaemonSet } = ROLLOUT_ANNOTATIONS;
  const manifest = successorOf(native);
  const annotations = { [oldDaemonSet]: name, [frozen]: 'true' };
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
      patch: { spec: { updateStrategy, template: marksFor(native, true) } },
    },
    { action: 'labelPods', description: 'Label its pods' },
    {
      action: 'orphanDaemonSet',
      description: `Delete DaemonSet ${name}, and leave its pods running`,
      uid,
    },
    unfreezing(name, existing ? undefined : manifest),
  ];
  const steps = existing ? handOver : [create, ...handOver];
  return { applies: true as const, manifest, steps };
}
