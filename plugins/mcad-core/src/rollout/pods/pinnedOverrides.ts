// A revision keeps the Settings and node annotations that it was tried with, so that a change to
// them is a new revision: it gets a canary, and there is something to roll back to.
import { keyOf, type Node } from '../../kube';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonsetSetting as Setting,
  ReplicaSet,
} from '../api/kinds';
import { NODE_RESOURCES_PREFIX } from '../api/names';
import { groupBy, orderBy } from '../ordering';
import type { RolloutSnapshot } from '../snapshot';
import {
  checkSetting,
  parentOfSetting,
  rankSettings,
  settingsOn,
  type CheckedSetting,
} from './settings';

/** The Settings and node annotations of one revision. */
export type PinnedOverrides = NonNullable<ReplicaSet['spec']['overrides']>;

/** Where overrides are read from: the cluster, or a revision. */
export interface OverrideSource {
  /** In the order in which they win a node. */
  settings: CheckedSetting[];
  /** The values as they are written. */
  annotationsOn(node: Node): { container: string; resources: string }[];
}

/** Starts the node annotations that are meant for this ExtendedDaemonSet. */
export function annotationPrefix({ metadata }: ExtendedDaemonSet): string {
  return `${NODE_RESOURCES_PREFIX}${metadata.namespace}.${metadata.name}.`;
}

/** What the cluster asks for now. */
export function liveSource(
  daemonSet: ExtendedDaemonSet,
  settings: readonly Setting[],
): OverrideSource {
  const prefix = annotationPrefix(daemonSet);
  return {
    settings: rankSettings(
      settings.filter(each => parentOfSetting(each) === keyOf(daemonSet)),
    ),
    annotationsOn: ({ metadata }) =>
      Object.entries(metadata.annotations ?? {})
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, resources]) => ({
          container: key.slice(prefix.length),
          resources,
        })),
  };
}

/** What a revision has kept. */
export function pinnedSource(
  { metadata: { namespace } }: ExtendedDaemonSet,
  { settings = [], annotations = [] }: PinnedOverrides,
): OverrideSource {
  const written = annotations.flatMap(each =>
    each.nodes.map(node => ({ ...each, node })),
  );
  const byNode = groupBy(written, ({ node }) => node);
  return {
    settings: settings.map(({ name, spec }) =>
      checkSetting({ metadata: { name, namespace }, spec } as Setting),
    ),
    annotationsOn: ({ metadata }) => byNode.get(metadata.name) ?? [],
  };
}

function pinAnnotations(source: OverrideSource, nodes: readonly Node[]) {
  const written = nodes.flatMap(node =>
    source.annotationsOn(node).map(e => ({ ...e, node: node.metadata.name })),
  );
  const alike = new Map<string, Required<PinnedOverrides>['annotations'][0]>();
  for (const { node, ...each } of orderBy(written, e => [
    e.node,
    e.container,
  ])) {
    const key = `${each.container}=${each.resources}`;
    const entry = alike.get(key) ?? { ...each, nodes: [] };
    entry.nodes.push(node);
    alike.set(key, entry);
  }
  return [...alike.values()];
}

/**
 * What the cluster asks for, in the form that a revision keeps. A Setting that selects no node is
 * left out, so that it is tried when it first does. One with a typo stays as it was `before`.
 */
export function pinOverrides(
  { daemonSet, settings, nodes }: RolloutSnapshot,
  before: PinnedOverrides | undefined,
): PinnedOverrides {
  const source = liveSource(daemonSet, settings);
  const used = source.settings
    .filter(each => nodes.some(node => settingsOn(node, [each]).length > 0))
    .map(({ setting: { metadata, spec }, invalid }) => {
      const earlier = before?.settings?.find(s => s.name === metadata.name);
      return invalid && earlier ? earlier : { name: metadata.name, spec };
    });
  const annotations = pinAnnotations(source, nodes);
  return { settings: used, annotations };
}
