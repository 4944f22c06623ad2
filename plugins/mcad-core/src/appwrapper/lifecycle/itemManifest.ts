// Turns what a user wrote into what the controller creates.
import {
  controllerReference,
  digest,
  isRecord,
  type Affinity,
  type Manifest,
  type PodSpec,
} from '../../kube';
import {
  outdatedMarks,
  extendedResourcesIn,
  toleratingResources,
  withoutOutdatedNodes,
} from '../../placement';
import {
  APP_WRAPPERS,
  ITEM_NAME_LABEL,
  POD_SET_LABEL,
  QUOTA_ANNOTATION,
  typeOfWrapper,
  V1BETA2_APP_WRAPPERS,
  V1BETA2_NAME_LABEL,
  WRAPPER_NAME_LABEL,
  WRAPPER_UID_LABEL,
  type RecordedItem,
} from '../api';
import { keeperOf } from '../arrays/keptByArray';
import {
  avoidedNodesOf,
  isClaim,
  makesClaims,
  podSetId,
  valueAt,
  withHealthyNodes,
  withoutNodes,
  type Item,
  type Wrapper,
} from '../model';
import { handClaimsToWrapper } from './claims';
import { holdToAssignment } from './holdToAssignment';
import { consumeRequest } from './provisioning';
import type { LifecycleSettings } from './step';
import { steerPods } from './steering';

// As the API server's own generated names: no vowels, so no words.
const SUFFIX_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
export const SUFFIX_LENGTH = 5;
export const LONGEST_PREFIX = 63 - SUFFIX_LENGTH;
const LABEL_VALUE = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;

function generatedName(prefix: string, seed: string): string {
  const base = SUFFIX_LETTERS.length;
  const suffix = Array.from(
    { length: SUFFIX_LENGTH },
    (_, place) =>
      SUFFIX_LETTERS[Math.floor(digest(seed) / base ** place) % base],
  );
  return prefix.slice(0, LONGEST_PREFIX) + suffix.join('');
}

/** An item that holds data has one name in every attempt, also when other items come and go. */
function lastingName({ items, record, uid }: Wrapper, item: Item): string {
  const { kind, metadata } = item.manifest;
  const prefix = metadata?.generateName ?? '';
  const alike = items.filter(
    ({ manifest }) =>
      manifest.kind === kind &&
      !manifest.metadata?.name &&
      manifest.metadata?.generateName === prefix,
  );
  const names = alike.map((_, place) =>
    generatedName(prefix, `${kind}/${prefix}/${place}/${uid}`),
  );
  const name = names[alike.indexOf(item)] ?? '';
  const kept = isClaim(item.manifest)
    ? (record.claims ?? []).map(claim => claim.name)
    : [];
  // An earlier release, or another controller, chose its name in another way.
  const strangers = kept.filter(
    each =>
      each.slice(0, -SUFFIX_LENGTH) === prefix.slice(0, LONGEST_PREFIX) &&
      !names.includes(each) &&
      !items.some(
        ({ manifest }) => isClaim(manifest) && manifest.metadata?.name === each,
      ),
  );
  return (
    strangers[names.filter(each => !kept.includes(each)).indexOf(name)] ?? name
  );
}

/** Names every item before it is created, so that a lost answer can be looked up. */
export function recordItems(wrapper: Wrapper, attempt: number): RecordedItem[] {
  return wrapper.items.map((item, index) => {
    const { apiVersion, kind, metadata } = item.manifest;
    const generated = () =>
      makesClaims(item)
        ? lastingName(wrapper, item)
        : generatedName(
            metadata?.generateName ?? '',
            `${index}/${attempt}/${wrapper.uid}`,
          );
    return { apiVersion, kind, name: metadata?.name || generated() };
  });
}

function addLabels(
  target: unknown,
  unlessSet: Record<string, string>,
  always: Record<string, string>,
): void {
  if (!isRecord(target)) return;
  const metadata = isRecord(target.metadata) ? target.metadata : {};
  const own = isRecord(metadata.labels) ? metadata.labels : {};
  target.metadata = {
    ...metadata,
    labels: { ...unlessSet, ...own, ...always },
  };
}

/** Only the queue says what a pod is charged to. */
function setQuota(template: unknown, quota: Record<string, string> = {}) {
  if (!isRecord(template) || !isRecord(template.metadata)) return;
  const { annotations } = template.metadata;
  const { [QUOTA_ANNOTATION]: _, ...kept } = isRecord(annotations)
    ? annotations
    : {};
  const leaves = Object.entries(quota).map(([tree, leaf]) => `${tree}=${leaf}`);
  if (leaves.length) kept[QUOTA_ANNOTATION] = leaves.sort().join(',');
  template.metadata.annotations = Object.keys(kept).length ? kept : undefined;
}

export function ownerOf({ object, dialect }: Wrapper) {
  const type = typeOfWrapper(object);
  const isV1beta2 = dialect === 'v1beta2' && type === APP_WRAPPERS;
  return controllerReference(isV1beta2 ? V1BETA2_APP_WRAPPERS : type, object);
}

function nameLabels(wrapper: Wrapper, itemName: string) {
  // A wrapper may have the same name.
  if (wrapper.object.queued) return {};
  const labels =
    wrapper.dialect === 'v1beta2'
      ? { [V1BETA2_NAME_LABEL]: wrapper.name }
      : { [WRAPPER_NAME_LABEL]: wrapper.name, [ITEM_NAME_LABEL]: itemName };
  return Object.fromEntries(
    Object.entries(labels).filter(([, value]) => LABEL_VALUE.test(value)),
  );
}

function keepOffUnhealthyNodes(manifest: Manifest, item: Item, label: string) {
  for (const { path = [], needsHealthyNodes } of item.inferred) {
    if (!needsHealthyNodes) continue;
    const spec = valueAt(manifest, [...path, 'spec']) as PodSpec;
    spec.affinity = withHealthyNodes(spec.affinity, label);
  }
}

function tolerateOwnResources(
  manifest: Manifest,
  { record }: Wrapper,
  item: Item,
) {
  for (const { id = '', path = [], requests } of item.inferred) {
    const spec = valueAt(manifest, [...path, 'spec']) as PodSpec;
    const all = toleratingResources(spec.tolerations, [
      ...extendedResourcesIn(requests),
      ...(record.assignment?.devices?.[id] ?? []),
    ]);
    if (all) spec.tolerations = all;
  }
}

function narrowAffinity(
  manifest: Manifest,
  item: Item,
  narrow: (own?: Affinity) => Affinity,
) {
  for (const { path = [] } of item.inferred) {
    const spec = valueAt(manifest, [...path, 'spec']) as PodSpec;
    spec.affinity = narrow(spec.affinity);
  }
}

/** The object to create for an item: named, owned, and labelled down to each pod template. */
export function itemManifest(
  wrapper: Wrapper,
  item: Item,
  {
    index,
    name,
    ...settings
  }: { index: number; name: string } & LifecycleSettings,
): Manifest {
  const { status: _, ...written } = item.manifest;
  const manifest: Manifest = JSON.parse(JSON.stringify(written));
  const { labels, annotations, finalizers } = manifest.metadata ?? {};
  // Other owners are left out: the controller's rights would vouch for them, not the user's.
  manifest.metadata = {
    name,
    namespace: wrapper.namespace,
    labels,
    annotations,
    finalizers,
    ownerReferences: [keeperOf(wrapper, item.manifest) ?? ownerOf(wrapper)],
  };
  // A user's own value stays, since a selector may depend on it.
  const names = nameLabels(wrapper, name);
  const identity = { [WRAPPER_UID_LABEL]: wrapper.uid };
  addLabels(manifest, names, identity);
  for (const path of item.templatePaths) {
    // In v1beta1, a spec.template that has labels gets the item's own too.
    const inherits =
      wrapper.dialect === 'v1beta1' &&
      path.join('.') === 'spec.template' &&
      valueAt(manifest, [...path, 'metadata', 'labels']);
    addLabels(
      valueAt(manifest, path),
      inherits ? { ...names, ...labels } : names,
      {
        ...identity,
        [POD_SET_LABEL]: podSetId(item, index, path),
      },
    );
    setQuota(valueAt(manifest, path), wrapper.record.quota);
  }
  handClaimsToWrapper(manifest, ownerOf(wrapper));
  tolerateOwnResources(manifest, wrapper, item);
  holdToAssignment(manifest, wrapper, item, settings);
  consumeRequest(manifest, wrapper, index, settings.flavors);
  const { nodeHealthLabel } = settings;
  if (nodeHealthLabel) keepOffUnhealthyNodes(manifest, item, nodeHealthLabel);
  const avoided = avoidedNodesOf(wrapper);
  if (avoided.length)
    narrowAffinity(manifest, item, own => withoutNodes(own, avoided));
  const marks = outdatedMarks(wrapper.object.metadata.annotations);
  if (marks.length)
    narrowAffinity(manifest, item, own => withoutOutdatedNodes(own, marks));
  steerPods(manifest, wrapper, item);
  return item.adapter.runtime?.asWritten(manifest, item.manifest) ?? manifest;
}
