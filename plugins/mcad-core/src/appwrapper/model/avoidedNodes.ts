// Work that may outlast a reservation is kept off its nodes by a required node affinity.
import type { Affinity } from '../../kube';
import { alsoRequiring } from '../../placement';
import { AVOID_NODES_ANNOTATION, type AppWrapper } from '../api';
import type { Wrapper } from './types';

/** An affinity that also bars these nodes. */
export function withoutNodes(
  affinity: Affinity | undefined,
  names: readonly string[],
) {
  // A requirement on a field takes exactly one value.
  const barred = names.map(name => ({
    key: 'metadata.name',
    operator: 'NotIn',
    values: [name],
  }));
  return alsoRequiring(affinity, { matchFields: barred });
}

/** Those that a hub has reserved on this cluster, and has told a copy to keep off. */
export function nodesAvoidedOnRequest({ metadata }: AppWrapper) {
  const listed = metadata.annotations?.[AVOID_NODES_ANNOTATION];
  return listed?.match(/[^\s,]+/g) ?? undefined;
}

/** All that the pods of its present attempt keep off. */
export const avoidedNodesOf = ({ object, record }: Wrapper): string[] => [
  ...new Set([
    ...(record.backfill?.avoidNodes ?? []),
    ...(nodesAvoidedOnRequest(object) ?? []),
  ]),
];
