// Work that may outlast a reservation is kept off its nodes by a required node affinity.
import type { Affinity } from '../../kube';
import { alsoRequiring } from '../../placement';
import { AVOID_NODES_ANNOTATION, type AppWrapper } from '../api';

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
export const nodesAvoidedOnRequest = ({ metadata }: AppWrapper) =>
  metadata.annotations?.[AVOID_NODES_ANNOTATION]?.split(',');
