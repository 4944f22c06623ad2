// What the stand-ins share in making and judging their pods and Jobs.
import {
  trueCondition,
  type KubeObject,
  type Manifest,
  type Pod,
} from '@mcad/core';
import type { ManifestMeta, PodTemplateSpec } from '@mcad/core/testing';

/** 0 to `count` - 1. */
export const indexes = (count: number) =>
  Array.from({ length: count }, (_, index) => index);

export const isTerminating = ({ metadata }: KubeObject) =>
  metadata.deletionTimestamp !== undefined;

export const hasEnded = ({ status }: Pod) =>
  status?.phase === 'Succeeded' || status?.phase === 'Failed';

export const isReady = (pod: Pod) =>
  trueCondition(pod.status?.conditions, 'Ready') !== undefined;

export const restartsOf = ({ status }: Pod) =>
  [
    ...(status?.initContainerStatuses ?? []),
    ...(status?.containerStatuses ?? []),
  ].reduce((sum, { restartCount }) => sum + restartCount, 0);

export function withLabel<T extends KubeObject>(
  children: readonly T[],
  key: string,
  value: string,
): T[] {
  return children.filter(({ metadata }) => metadata.labels?.[key] === value);
}

/** A template's labels and annotations, under the operator's own name and labels. */
export function metadataFrom(
  template: { metadata?: ManifestMeta },
  own: ManifestMeta,
): ManifestMeta {
  const { labels, annotations } = template.metadata ?? {};
  return { ...own, labels: { ...labels, ...own.labels }, annotations };
}

export function podFrom(
  template: PodTemplateSpec,
  own: ManifestMeta,
  overrides: object = {},
): Manifest {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: metadataFrom(template, own),
    spec: { ...template.spec, ...overrides },
  };
}

/** For children with fixed names: those that are missing, and those that are not wanted. */
export function byName<T extends KubeObject>(
  wanted: readonly Manifest[],
  children: readonly T[],
) {
  const present = new Set(children.map(({ metadata }) => metadata.name));
  const names = new Set(wanted.map(({ metadata }) => metadata?.name));
  return {
    create: wanted.filter(({ metadata }) => !present.has(metadata?.name ?? '')),
    remove: children.filter(({ metadata }) => !names.has(metadata.name)),
  };
}
