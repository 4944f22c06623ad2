import { UsageError } from '../cli/UsageError';
import { parsePath, QUOTED, unquote } from './jsonPath';
import { printableLines } from './printable';
import type { Template } from './serialize';

type TemplatePart = (current: unknown, root: unknown) => string;

/** Splitting by it gives text and actions by turns. */
const ACTION = new RegExp(`\\{((?:${QUOTED}|[^}"'])*)\\}`);

const show = (value: unknown) =>
  printableLines(typeof value === 'string' ? value : JSON.stringify(value));

/** Takes pieces off the list, up to the `{end}` of the range that it is in. */
function readParts(pieces: string[], inRange: boolean): TemplatePart {
  const parts: TemplatePart[] = [];
  for (;;) {
    const [text = '', action] = pieces.splice(0, 2);
    if (text.includes('{')) throw new UsageError('a { or a quote is unclosed');
    parts.push(() => text);
    const isEnd = action?.trim() === 'end';
    if (isEnd && !inRange) throw new UsageError('{end} has no {range}');
    if (action === undefined && inRange) {
      throw new UsageError('{range} has no {end}');
    }
    if (action === undefined || isEnd) break;
    parts.push(readAction(action.trim(), pieces));
  }
  return (current, root) => parts.map(part => part(current, root)).join('');
}

function readAction(action: string, pieces: string[]): TemplatePart {
  const literal = unquote(action);
  if (literal !== undefined) return () => literal;
  const [, over] = /^range\s+(.*)$/.exec(action) ?? [];
  const path = parsePath(over ?? action);
  if (over === undefined) {
    return (current, root) => path(current, root).map(show).join(' ');
  }
  const body = readParts(pieces, true);
  return (current, root) =>
    path(current, root)
      .map(item => body(item, root))
      .join('');
}

/** Reads the template of `-o jsonpath=`. As in kubectl, it adds no newline of its own. */
export function jsonPathTemplate(text: string): Template {
  if (!text.includes('{')) {
    throw new UsageError("a JSONPath is in braces: -o jsonpath='{.name}'");
  }
  const whole = readParts(text.split(ACTION), false);
  return {
    fill(result) {
      const data: unknown = JSON.parse(JSON.stringify(result));
      return whole(data, data);
    },
  };
}
