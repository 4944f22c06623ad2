import type { RolloutDiff } from '@mcad/client';
import { paint, type Screen, type Style } from '../terminal/screen';

export interface RolloutDiffLines extends RolloutDiff {
  /** A unified diff. It is empty if the templates are the same. */
  lines: string[];
}

const HEADER_LINES = 2;
const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

export function renderDiff(
  { from, lines }: RolloutDiffLines,
  screen: Screen,
): string[] {
  if (!lines.length) return [`The spec holds the template of ${from.title}.`];
  return lines.map((line, index) => {
    const style = index < HEADER_LINES ? 'bold' : STYLES[line.charAt(0)];
    return style ? paint(screen, style, line) : line;
  });
}
