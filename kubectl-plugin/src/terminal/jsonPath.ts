// kubectl's dialect of JSONPath, as a query of RFC 9535.
import { compile, type JSONValue } from 'json-p3';
import { UsageError } from '../cli/UsageError';

export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const NAME = String.raw`(?:[^.[\]\\\s=!<>()*]|\\.)+`;
const NUMBER = String.raw`[=<>]\s*-?\d[\d.]*`;
const TOKEN = new RegExp(
  String.raw`${QUOTED}|${NUMBER}|\$|(\.\.)?(?:\.|(?<=\.))(${NAME})|(?<!\.)\.(?=\[|$)`,
  'g',
);
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** The text of a quoted string, or undefined for anything else. */
export function unquote(text: string): string | undefined {
  if (!new RegExp(`^(?:${QUOTED})$`).test(text)) return undefined;
  return text
    .slice(1, -1)
    .replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);
}

/** kubectl's names may hold `-`, `/` and `\.`, which the standard has only in quotes. */
function standardToken(token: string, descent = '', name?: string): string {
  if (name)
    return `${descent}[${JSON.stringify(name.replace(/\\(.)/g, '$1'))}]`;
  const text = unquote(token);
  if (text !== undefined) return JSON.stringify(text);
  if (token === '$') return '$[0]';
  // The library takes `0.5` for a number with a leading zero, and reads `5e-1`.
  const exponential = (digits: string) =>
    Number(digits) ? Number(digits).toExponential() : '0';
  return token === '.' ? '' : token.replace(/\b0\.\d+/, exponential);
}

/** Reads a path such as `.items[?(@.priority>0)].name`. Whatever is missing gives no value. */
export function parsePath(text: string) {
  const standard = text
    .replace(/^(?=[^$@.[])/, '.')
    .replace(TOKEN, standardToken)
    .replace(/^@|^(?!\$)/, '$$[1]')
    // In kubectl, what lacks a field is not unequal to anything.
    .replace(/\?\(\s*(@[^=!<>)]*)!=/g, '?($1 && $1!=');
  try {
    const query = compile(standard);
    return (current: unknown, root: unknown): unknown[] =>
      query.query([root, current] as JSONValue).values();
  } catch {
    throw new UsageError(`cannot read the JSONPath {${text}}`);
  }
}
