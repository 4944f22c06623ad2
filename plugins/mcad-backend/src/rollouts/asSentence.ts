/** The core words a roll-out's refusals as clauses, for the terminal's `error: …`. */
export function asSentence(clause: string): string {
  const end = /[.!?]$/.test(clause) ? '' : '.';
  return clause.charAt(0).toUpperCase() + clause.slice(1) + end;
}
