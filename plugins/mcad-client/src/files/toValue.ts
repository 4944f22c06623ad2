// Where kubectl and JSON ask more of a document than the library does.
import {
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  visit,
  type Alias,
  type Node,
  type Pair,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { MANIFEST_LIMITS, MEBIBYTE, TOO_DEEP } from './limits';
import { UNFILLED_TEMPLATE, type ParsedDocument } from './syntax';

/** What a value costs beside its text, so that many small ones count too. */
const BYTES_PER_VALUE = 16;

/** What the aliases of one file have stood for so far. */
export interface AliasUse {
  bytes: number;
}

function anchorOf(
  alias: Alias,
  target: Node | undefined,
  path: readonly unknown[],
  { refuse }: ParsedDocument,
): Node {
  const { source } = alias;
  if (target && !path.includes(target)) return target;
  return refuse(
    alias,
    target
      ? {
          cause: `the alias *${source} is inside its own anchor`,
          fix: 'Move the alias out of the value that it stands for.',
        }
      : {
          cause: `the alias *${source} has no anchor above it in this document`,
          fix: `Define &${source} first, or put the value in quotes.`,
        },
  );
}

/** Puts its value in place of each alias. The library's own limit counts aliases, not their size. */
function expandAliases(parsed: ParsedDocument, use: AliasUse): void {
  const anchors = new Map<string, Node>();
  const seen = new Set<Node>();
  let written: Node;
  visit(parsed.document, {
    Node(key, node, path) {
      if (seen.has(node)) {
        if (key !== 'key') use.bytes += BYTES_PER_VALUE;
        if (isScalar(node)) use.bytes += node.source?.length ?? 0;
      } else {
        seen.add((written = node));
        if (node.anchor) anchors.set(node.anchor, node);
      }
      if (use.bytes > MANIFEST_LIMITS.aliasMebibytes * MEBIBYTE) {
        parsed.refuse(written, {
          cause: `the aliases of this file expand to more than the limit of ${MANIFEST_LIMITS.aliasMebibytes} MiB`,
          fix: 'Use fewer aliases of aliases, or split the file.',
        });
      }
      const depth = isCollection(node) ? path.filter(isCollection).length : 0;
      if (depth >= MANIFEST_LIMITS.nesting) parsed.refuse(written, TOO_DEEP);
      return isAlias(node)
        ? anchorOf(node, anchors.get(node.source), path, parsed)
        : undefined;
    },
  });
}

function jsonOf(node: Scalar, { refuse }: ParsedDocument): unknown {
  const { value } = node;
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  const isInteger = typeof value === 'bigint';
  if (!isInteger && typeof value !== 'number') return value;
  const number = Number(value);
  // From 2^63 on, kubectl rounds as well.
  const isRounded =
    isInteger && !Number.isSafeInteger(number) && value < 2n ** 63n;
  if (Number.isFinite(number) && !isRounded) return number + 0;
  return refuse(node, {
    cause: isRounded
      ? `the integer ${value} is past the limit of ${Number.MAX_SAFE_INTEGER}, and would lose digits`
      : 'Kubernetes has no value for .inf or .nan',
    fix: 'Put it in quotes, or use a smaller number.',
  });
}

function nameOf(key: unknown, { refuse }: ParsedDocument): string {
  if (isMap(key) && key.flow) refuse(key, UNFILLED_TEMPLATE);
  const value = isScalar(key) ? key.value : null;
  // kubectl would round a longer one, or give it an exponent.
  const isLong = typeof value === 'number' && !/^[-\d.]{1,6}$/.test(`${value}`);
  if (value !== null && !isLong) return String(value);
  return refuse(key, {
    cause: isLong
      ? 'a key reads as a number that Kubernetes would write differently'
      : 'a key is empty, null, a list or a map',
    fix: 'Give it a name, or put it in quotes.',
  });
}

const replaced = (name: string, line: number, isMerge: boolean) =>
  isMerge
    ? {
        cause: `this merge replaces the "${name}" of line ${line}`,
        fix: 'Move the << above the keys that should win.',
      }
    : {
        cause: `"${name}" is given twice, and the one on line ${line} is ignored`,
        fix: 'Keep one of them. If another object starts here, put a --- line before it.',
      };

/** Leaves a map one pair for each key. Unlike in the standard, a `<<` replaces the keys above it. */
function mergeKeys(map: YAMLMap, parsed: ParsedDocument): Pair[] {
  const { lineOf, refuse, warnings } = parsed;
  const merged = ({ key, value }: Pair) =>
    // Of several maps, the first wins.
    (isSeq(value) ? value.items.toReversed() : [value]).flatMap(each =>
      isMap(each)
        ? mergeKeys(each, parsed)
        : refuse(key, {
            cause: 'a merge key (<<) is given something other than maps',
            fix: 'Give it the alias of a map, or a list of such aliases.',
          }),
    );
  const pairs = new Map<string, Pair>();
  const written = new Map<string, number>();
  for (const pair of map.items) {
    const { key } = pair;
    const line = lineOf(key);
    const isMerge = isScalar(key) && key.type === 'PLAIN' && key.value === '<<';
    for (const each of isMerge ? merged(pair) : [pair]) {
      const name = nameOf(each.key, parsed);
      const earlier = written.get(name);
      if (earlier) warnings.push({ line, ...replaced(name, earlier, isMerge) });
      if (!isMerge) written.set(name, line);
      pairs.set(name, each);
    }
  }
  map.items = [...pairs.values()];
  return map.items;
}

/** A document as the JSON that kubectl would make of it. */
export function toValue(parsed: ParsedDocument, use: AliasUse): unknown {
  expandAliases(parsed, use);
  visit(parsed.document, {
    Map: (_, map) => void mergeKeys(map, parsed),
    Scalar(key, node) {
      if (key !== 'key') node.value = jsonOf(node, parsed);
    },
  });
  return parsed.document.toJS();
}
