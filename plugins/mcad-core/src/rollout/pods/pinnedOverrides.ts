// A revision keeps the Settings and node annotations that it was tried with, so that a change to
// them is a new revision: it gets a canary, and there is something to roll back to.
import type { Node } from '../../kube';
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
  /** The values as they are written, by container. */
  annotationsOn(node: Node): Record<string, string>;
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
  const { namespace, name } = daemonSet.metadata;
  const prefix = annotationPrefix(daemonSet);
  return {
    settings: rankSettings(
      settings.filter(
        ({ metadata, spec }) =>
          metadata.namespace === namespace && spec?.reference?.name === name,
      ),
    ),
    annotationsOn: ({ metadata: { annotations = {} } }) =>
      Object.fromEntries(
        Object.entries(annotations)
          .filter(([key]) => key.startsWith(prefix))
          .map(([key, value]) => [key.slice(prefix.length), value]),
      ),
  };
}

/** What a revision has kept. */
export function pinnedSource(
  { metadata: { namespace } }: ExtendedDaemonSet,
  { settings = [], annotations = [] }: PinnedOverrides,
): OverrideSource {
  const byNode = groupBy(
    annotations.flatMap(each => each.nodes.map(node => ({ ...each, node }))),
    ({ node }) => node,
  );
  return {
    settings: settings.map(({ name, spec }) =>
      checkSetting({ metadata: { name, namespace }, spec } as Setting),
    ),
    annotationsOn: ({ metadata: { name } }) =>
      Object.fromEntries(
        byNode.get(name)?.map(each => [each.container, each.resources]) ?? [],
      ),
  };
}

function pinAnnotations(source: OverrideSource, nodes: readonly Node[]) {
  const written = nodes.flatMap(node =>
    Object.entries(source.annotationsOn(node)).map(
      ([container, resources]) => ({
        node: node.metadata.name,
        container,
        resources,
      }),
    ),
  );
  const alike = groupBy(
    orderBy(written, ({ node, container }) => [node, container]),
    ({ container, resources }) => `${container}=${resources}`,
  );
  return [...alike.values()].flatMap(group =>
    group.slice(0, 1).map(({ container, resources }) => ({
      container,
      resources,
      nodes: group.map(({ node }) => node),
    })),
  );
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
