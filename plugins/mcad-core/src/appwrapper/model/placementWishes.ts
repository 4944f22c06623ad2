// The flavors and the topology that annotations ask for: on a wrapper, on an item or on a pod template.
import { isRecord, trimmed } from '../../kube';
import type { TopologyRule } from '../../scheduler';
import {
  FLAVORS_ANNOTATION,
  MOVABLE_ANNOTATION,
  TOPOLOGY_PREFERRED_ANNOTATION,
  TOPOLOGY_REQUIRED_ANNOTATION,
} from '../api';

const KUEUE = 'kueue.x-k8s.io/podset-';
export const KUEUE_SLICES = `${KUEUE}slice-required-topology`;

export interface PlacementWishes {
  /** Best first. Undefined when any will do. */
  flavors?: readonly string[];
  topology?: readonly TopologyRule[];
  /** It asks for a domain for each slice of its pods, which no affinity of one template can carry out. */
  hasSlices?: boolean;
}

/** `group` stands for the pods that these annotations are about. */
export function readWishes(
  annotations: unknown,
  group: string,
): PlacementWishes | undefined {
  if (!isRecord(annotations)) return undefined;
  const text = (key: string) => `${annotations[key] ?? ''}`.trim() || undefined;
  const name = text(`${KUEUE}group-name`);
  const topology = [
    [TOPOLOGY_REQUIRED_ANNOTATION, 'required'] as const,
    [TOPOLOGY_PREFERRED_ANNOTATION, 'preferred'] as const,
  ].flatMap(([ours, how]) => {
    const label = text(ours) ?? text(`${KUEUE}${how}-topology`);
    const isRequired = how === 'required';
    return label ? { label, isRequired, group: name ? `=${name}` : group } : [];
  });
  const listed = text(FLAVORS_ANNOTATION)?.match(/[^\s,]+/g);
  const hasSlices = !!text(KUEUE_SLICES);
  if (!listed && topology.length === 0 && !hasSlices) return undefined;
  return {
    flavors: listed ? [...new Set(listed)] : undefined,
    topology: topology.length > 0 ? trimmed(topology) : undefined,
    hasSlices,
  };
}

/** The annotations that ask for these flavors, for a topology by these node labels, and to be moved when that helps. */
export const wishAnnotations = (asked: {
  flavors?: readonly string[];
  topologyRequired?: string;
  topologyPreferred?: string;
  movable?: boolean;
}): Record<string, string> => ({
  ...(asked.movable && { [MOVABLE_ANNOTATION]: 'true' }),
  ...(asked.flavors?.length && { [FLAVORS_ANNOTATION]: asked.flavors.join() }),
  ...(asked.topologyRequired && {
    [TOPOLOGY_REQUIRED_ANNOTATION]: asked.topologyRequired,
  }),
  ...(asked.topologyPreferred && {
    [TOPOLOGY_PREFERRED_ANNOTATION]: asked.topologyPreferred,
  }),
});

/** The inner list of flavors wins, and the rules of both hold. */
export function mergeWishes(
  outer: PlacementWishes | undefined,
  inner: PlacementWishes | undefined,
): PlacementWishes | undefined {
  if (!outer || !inner) return outer ?? inner;
  const topology = [...(outer.topology ?? []), ...(inner.topology ?? [])].sort(
    (a, b) => Number(b.isRequired) - Number(a.isRequired),
  );
  return {
    flavors: inner.flavors ?? outer.flavors,
    topology: topology.length > 0 ? topology : undefined,
    hasSlices: outer.hasSlices || inner.hasSlices,
  };
}

type Wishing = { wishes?: PlacementWishes };

/** All that holds for one of a wrapper's pod sets. */
export const wishesOfSet = (wrapper: Wishing, set: Wishing) =>
  mergeWishes(wrapper.wishes, set.wishes);
