// kubectl's dialect of JSONPath, which the libraries do not speak: `\.` in keys, and no scripts.
import { UsageError } from '../cli/UsageError';

/** Gives the values that a path leads to. Whatever is missing gives none. */
export type Path = (current: unknown, root: unknown) => unknown[];

export const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const STEP = new RegExp(
  String.raw`(\.\.)(?=[^.])|\.?((?:[^.[\]\\\s]|\\.)+)|\.?\[(\?\((?:${QUOTED}|[^)])*\)|(?:${QUOTED}|[^\]])*)\]|\.$`,
  'y',
);
const COMPARISON = /^(.+?)\s*(==|!=|<=|>=|<|>)\s*(.+)$/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

type Comparable = string | number;
const OPERATORS: Record<string, (a: Comparable, b: Comparable) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** The text of a quoted string, or undefined for anything else. */
export function unquote(text: string): string | undefined {
  if (!new RegExp(`^(?:${QUOTED})$`).test(text)) return undefined;
  return text
    .slice(1, -1)
    .replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);
}

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

const children = (value: unknown) =>
  isContainer(value) ? Object.values(value) : [];

const descendants = (value: unknown): unknown[] => [
  value,
  ...children(value).flatMap(descendants),
];

const field = (key: string) => (value: unknown) =>
  isContainer(value) && Object.hasOwn(value, key) ? [value[key]] : [];

function operand(text: string): Path {
  if (/^[@$]/.test(text)) return parsePath(text);
  const isJson = /^(true|false|-?\d+(\.\d+)?)$/.test(text);
  const literal: unknown = isJson ? JSON.parse(text) : unquote(text);
  if (literal === undefined) throw new UsageError(`cannot compare ${text}`);
  return () => [literal];
}

function filter(condition: string): Path {
  const [, left = condition, operator = '', right] =
    COMPARISON.exec(condition) ?? [];
  const sides = [left, right ?? left].map(operand);
  const holds = OPERATORS[operator] ?? (() => true);
  return (list, root) =>
    children(list).filter(item => {
      const [a, b] = sides.map(side => side(item, root)[0] as Comparable);
      return a !== undefined && b !== undefined && holds(a, b);
    });
}

function subscript(text: string): Path {
  if (text === '*') return children;
  const key = unquote(text);
  if (key !== undefined) return field(key);
  const match = /^(?:(-?\d+)|(-?\d+)?:(-?\d+)?(?::([1-9]\d*))?)$/.exec(text);
  if (!match) throw new UsageError(`cannot read [${text}]`);
  const [index, start, end, stride = 1] = match
    .slice(1)
    .map(part => (part ? Number(part) : undefined));
  return list => {
    if (!Array.isArray(list)) return [];
    if (index !== undefined) return list.slice(index, index + 1 || undefined);
    return list.slice(start, end).filter((_, at) => at % stride === 0);
  };
}

function bracket(text: string): Path {
  if (text.startsWith('?(')) return filter(text.slice(2, -1).trim());
  const parts = text.match(new RegExp(`(?:${QUOTED}|[^,])+`, 'g')) ?? [''];
  const union = parts.map(part => subscript(part.trim()));
  return (value, root) => union.flatMap(part => part(value, root));
}

function stepOf([, deep, name, inBrackets]: RegExpExecArray): Path {
  if (deep) return descendants;
  if (name === '*') return children;
  if (name) return field(name.replace(/\\(.)/g, '$1'));
  return inBrackets === undefined ? value => [value] : bracket(inBrackets);
}

/** Reads a path such as `.items[?(@.priority>0)].name`. */
export function parsePath(text: string): Path {
  const steps: Path[] = [];
  for (let at = /^[@$]/.test(text) ? 1 : 0; at < text.length;) {
    STEP.lastIndex = at;
    const match = STEP.exec(text);
    if (!match) throw new UsageError(`cannot read "${text.slice(at)}"`);
    at += match[0].length;
    steps.push(stepOf(match));
  }
  return (current, root) =>
    steps.reduce(
      (values, step) => values.flatMap(value => step(value, root)),
      [text.startsWith('$') ? root : current],
    );
}
