import type { RevisionRecord } from './api/statusSchemas';

const MOST_NAMES = 3;

/** `revision 3 (agent-5d1c0e92af)`. */
export function nameRevision({ number, replicaSet }: RevisionRecord): string {
  return `revision ${number} (${replicaSet})`;
}

/** `1 node` or `3 nodes`. */
export function countNodes(count: number): string {
  return `${count} ${count === 1 ? 'node' : 'nodes'}`;
}

/** `a, b, c and 4 more`, the same whatever order the names come in. */
export function listNames(names: readonly string[]): string {
  const listed = [...names].sort().slice(0, MOST_NAMES).join(', ');
  const more = names.length - MOST_NAMES;
  return more > 0 ? `${listed} and ${more} more` : listed;
}

/** Those that are text, of sentences that each stand behind a condition. */
export const said = (...texts: unknown[]) =>
  texts.filter(each => typeof each === 'string');
