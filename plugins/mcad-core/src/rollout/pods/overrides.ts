// A container's resources on one node: the template's, then a Setting's, then the node's annotation.
import {
  memoizeByObject,
  parseQuantity,
  type Node,
  type Pod,
  type ResourceRequirements,
} from '../../kube';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonsetSetting as Setting,
  ReplicaSet,
} from '../api/kinds';
import { ROLLOUT_LABELS, STAMPS } from '../api/names';
import { resourcesSchema } from '../api/podTemplateSchema';
import { quantityProblems } from '../api/validation';
import { canonicalForm } from '../revisions/canonicalForm';
import { md5Hex } from '../revisions/naming';
import {
  annotationPrefix,
  liveSource,
  pinnedSource,
  type OverrideSource,
  type PinnedOverrides,
} from './pinnedOverrides';
import { settingsOn } from './settings';

/** How one revision's pod differs from its template on one node. */
export interface Overrides {
  /** By container. Only those that differ from the template. */
  resources: Map<string, ResourceRequirements>;
  /** A digest of `resources`. */
  hash: string;
  /** A digest of the node's annotations as they are written, for DataDog's pods and tools. */
  nodeHash?: string;
  setting?: Setting;
  /** A Setting that cannot be read selects the node, so what is wanted there is not known. */
  uncertain: boolean;
}

/** The template as it is. */
export const NO_OVERRIDES: Overrides = {
  resources: new Map(),
  hash: md5Hex(canonicalForm([])),
  uncertain: false,
};

function parseResources(json: string | undefined) {
  if (json === undefined) return undefined;
  try {
    const resources = resourcesSchema.parse(JSON.parse(json));
    return quantityProblems('', resources).length ? undefined : resources;
  } catch {
    return undefined;
  }
}

function effectiveResources(
  replicaSet: ReplicaSet,
  setting: Setting | undefined,
  annotations: ReturnType<OverrideSource['annotationsOn']>,
): Pick<Overrides, 'resources' | 'hash'> {
  const resources = new Map<string, ResourceRequirements>();
  for (const container of replicaSet.spec.template.spec.containers) {
    const { name } = container;
    const override =
      parseResources(annotations.find(e => e.container === name)?.resources) ??
      setting?.spec.containers?.find(each => each.name === name)?.resources;
    const own = container.resources ?? {};
    if (override && canonicalForm(override) !== canonicalForm(own)) {
      resources.set(name, override);
    }
  }
  return { resources, hash: md5Hex(canonicalForm([...resources])) };
}

function readerOf(prefix: string, source: OverrideSource) {
  const known = new Map<string, Overrides>();
  return (replicaSet: ReplicaSet, node: Node): Overrides => {
    const annotations = source.annotationsOn(node);
    const selecting = settingsOn(node, source.settings);
    if (annotations.length + selecting.length === 0) return NO_OVERRIDES;
    const written = annotations
      .map(({ container, resources }) => `${prefix}${container}=${resources}`)
      .sort()
      .join('');
    const setting = selecting.find(({ invalid }) => !invalid)?.setting;
    const uncertain = selecting[0]?.invalid !== undefined;
    const key = `${replicaSet.metadata.name} ${setting?.metadata.name} ${uncertain} ${written}`;
    const overrides = known.get(key) ?? {
      ...effectiveResources(replicaSet, setting, annotations),
      nodeHash: written ? md5Hex(written) : undefined,
      setting,
      uncertain,
    };
    known.set(key, overrides);
    return overrides;
  };
}

/**
 * Returns the way to read a revision's overrides on a node: by those that it was tried with, or by
 * the ones given. Alike nodes share the work. One that has pinned nothing yet follows the cluster.
 */
export function overridesReader(
  daemonSet: ExtendedDaemonSet,
  settings: readonly Setting[],
) {
  const prefix = annotationPrefix(daemonSet);
  const live = readerOf(prefix, liveSource(daemonSet, settings));
  const readerFor = memoizeByObject((pinned: PinnedOverrides) =>
    readerOf(prefix, pinnedSource(daemonSet, pinned)),
  );
  return (
    replicaSet: ReplicaSet,
    node: Node,
    pinned = replicaSet.spec.overrides,
  ) => (pinned ? readerFor(pinned) : live)(replicaSet, node);
}

/** Whether a pod made with the one can stay under the other. */
export function isSameOverride(before: Overrides, after: Overrides): boolean {
  return after.uncertain || (!before.uncertain && before.hash === after.hash);
}

function holdsResources(pod: Pod, name: string, wanted: ResourceRequirements) {
  const actual = pod.spec.containers.find(c => c.name === name)?.resources;
  return (['requests', 'limits'] as const).every(list =>
    Object.entries(wanted[list] ?? {}).every(
      ([resource, quantity]) =>
        parseQuantity(actual?.[list]?.[resource] ?? '') ===
        parseQuantity(quantity),
    ),
  );
}

/** Whether a pod was made with these overrides. Admission may have changed its resources since. */
export function hasOverrides(pod: Pod, overrides: Overrides): boolean {
  if (overrides.uncertain) return true;
  const { annotations = {}, labels = {} } = pod.metadata;
  const stamp = annotations[STAMPS.overridesHash];
  if (stamp !== undefined) return stamp === overrides.hash;
  // DataDog's controller made it, and left only these traces.
  if (annotations[STAMPS.nodeHash] !== overrides.nodeHash) return false;
  if (!overrides.setting) return !labels[ROLLOUT_LABELS.settingName];
  return [...overrides.resources].every(([name, wanted]) =>
    holdsResources(pod, name, wanted),
  );
}
