import { printableCopy } from './printable';
import type { Screen } from './screen';
import { serialize, type DataFormat } from './serialize';

/** Turns a result into lines for people. It is given a `printableCopy`. */
export type Renderer<Result> = (result: Result, screen: Screen) => string[];

/** How to show a result: as data, or rendered. */
export type Presentation<Result> = DataFormat | Renderer<Result>;

export function joinLines(lines: string[]): string {
  return lines.map(line => `${line}\n`).join('');
}

/** A result as the text to write. */
export async function present<Result>(
  result: Result,
  presentation: Presentation<Result>,
  screen: Screen,
): Promise<string> {
  return typeof presentation !== 'function'
    ? serialize(result, presentation)
    : joinLines(presentation(printableCopy(result), screen));
}
