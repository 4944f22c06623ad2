import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const LABEL_WIDTH = 'Namespace:  '.length;

/** How many columns text takes. Colours take none. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)));
}

/** Cuts the middle out of a name, whose end is often all that tells it from the next. */
export function shorten(name: string, width: number): string {
  if (name.length <= width) return name;
  const kept = Math.max(0, width - 1);
  const end = Math.floor(kept / 2);
  return `${name.slice(0, kept - end)}…${name.slice(name.length - end)}`;
}

/** Text in lines of at most `width`, the first after `prefix` and the others below it. */
export function wrap(text: string, width: number, prefix = ''): string[] {
  const indent = ' '.repeat(widthOf(prefix));
  return wrapAnsi(text, Math.max(1, width - indent.length), { hard: true })
    .split('\n')
    .map((line, index) => ((index ? indent : prefix) + line).trimEnd());
}

/** Like `wrap`, but ends with an ellipsis after `most` lines. */
export function clip(text: string, width: number, most: number): string[] {
  const lines = wrap(text, width);
  if (lines.length <= most) return lines;
  const [last] = wrap(lines[most - 1] ?? '', width - 2);
  return [...lines.slice(0, most - 1), `${last} …`];
}

/** Like `wrap`, but breaks a line within a phrase only if the phrase is too long for one. */
export function flow(
  phrases: string[],
  width: number,
  { gap = ' ', indent = '' } = {},
): string[] {
  const lines: string[] = [];
  for (const phrase of phrases) {
    const joined = `${lines.at(-1)}${gap}${phrase}`;
    if (lines.length && widthOf(joined) <= width) lines.splice(-1, 1, joined);
    else lines.push(...wrap(phrase, width, indent));
  }
  return lines;
}

/** `Label:  value` lines with the values aligned. Those without a value are left out. */
export function labelled(
  facts: Record<string, string | false | 0 | undefined>,
  width: number,
): string[] {
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? wrap(value, width, pad(`${label}:`, LABEL_WIDTH)) : [],
  );
}

/** `1 node`, `2 nodes`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Paragraphs with an empty line between them. Empty ones are left out. */
export function paragraphs(...blocks: string[][]): string[] {
  return blocks
    .filter(block => block.length)
    .flatMap((block, index) => (index ? ['', ...block] : block));
}
