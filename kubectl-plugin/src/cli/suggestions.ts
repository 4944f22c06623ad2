import leven from 'leven';

const bare = (word: string) =>
  word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[-_\s]/g, '');
const letters = (word: string) => [...word].sort().join('');

function distance(written: string, known: string): number {
  if (Math.abs(written.length - known.length) > 3) return Infinity;
  const edits = leven(written, known);
  // Two letters that have changed places are one slip.
  return edits === 2 && letters(written) === letters(known) ? 1 : edits;
}

/** The known word that a written one is most likely a slip for. */
export function closest(
  written: string,
  known: Iterable<string>,
): string | undefined {
  const word = bare(written);
  let best: string | undefined;
  let allowed = Math.min(3, Math.max(1, Math.floor(word.length / 4)));
  for (const candidate of known) {
    const edits = distance(word, bare(candidate));
    if (edits <= allowed) [best, allowed] = [candidate, edits - 1];
  }
  return best;
}

export function didYouMean(written: string, known: Iterable<string>) {
  const meant = closest(written, known);
  return meant && `Did you mean "${meant}"?`;
}

/** Suggests the closest known word, or else lists them. */
export function suggest(written: string, known: readonly string[]): string {
  const list = known.slice(0, 12).join(', ') + (known[12] ? ', …' : '.');
  return didYouMean(written, known) ?? `Use one of: ${list}`;
}
