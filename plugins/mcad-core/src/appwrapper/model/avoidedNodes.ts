// Work that may outlast a reservation is kept off its nodes by a required node affinity.
import { memoizeByObject, sharedAnswers, type Affinity } from '../../kube';
import { alsoRequiring } from '../../placement';
import type { PodSet } from './podSets';

const sets = sharedAnswers<ReadonlySet<string>>();

/** Equal lists give one set, so that the pods of a burst are seen to be alike. */
const setOf = memoizeByObject((names: readonly string[]) =>
  sets(names.join(), () => new Set(names)),
);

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

/** The same pods, kept off these nodes. */
export function avoiding<Sets extends readonly PodSet[]>(
  podSets: Sets,
  names: readonly string[] | undefined,
): Sets | PodSet[] {
  if (!names?.length) return podSets;
  const avoids = setOf(names);
  return podSets.map(set => ({ ...set, avoids }));
}
