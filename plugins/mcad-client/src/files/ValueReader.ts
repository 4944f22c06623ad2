import {
  isAlias,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Alias,
  type Pair,
  type ParsedNode,
  type Scalar,
} from 'yaml';
import { MANIFEST_LIMITS, MEBIBYTE, TOO_DEEP } from './limits';
import { ManifestError, type FileFault } from './ManifestError';
import {
  keyText,
  resolvePlain,
  resolveTagged,
  type ScalarValue,
} from './scalars';
import { UNFILLED_TEMPLATE, type SyntaxTree } from './syntax';

/** A scalar, list or map, with the line of each part. */
export interface Placed {
  line: number;
  scalar?: ScalarValue;
  items?: Placed[];
  fields?: Map<string, Placed>;
}

type Entry = Pair<ParsedNode | null, ParsedNode | null>;

/** What a value costs beside its text, so that many small ones count too. */
const BYTES_PER_VALUE = 16;

/** Gives a file's syntax trees the meaning that kubectl gives them. */
export class ValueReader {
  private aliasRoom = MANIFEST_LIMITS.aliasMebibytes * MEBIBYTE;
  /** An anchor has no value yet while its own node is being read. */
  private anchors = new Map<string, Placed | undefined>();
  private lineAt: SyntaxTree['lineAt'] = () => 1;
  private warnings: FileFault[] = [];

  constructor(private readonly file: string) {}

  read(tree: SyntaxTree): { root: Placed; warnings: FileFault[] } {
    this.anchors = new Map();
    this.warnings = [];
    this.lineAt = tree.lineAt;
    const root = this.node(tree.root, 0, tree.lineAt(0));
    return { root, warnings: this.warnings };
  }

  private refuse(line: number, fault: FileFault): never {
    throw new ManifestError(this.file, { ...fault, line });
  }

  private node(node: ParsedNode | null, depth: number, near: number): Placed {
    if (!node) return { line: near, scalar: null };
    const line = this.lineAt(node.range[0]);
    if (isAlias(node)) return this.alias(node, depth, line);
    if (node.anchor) this.anchors.set(node.anchor, undefined);
    const placed = isScalar(node)
      ? { line, scalar: this.scalar(node, line) }
      : this.collection(node, depth + 1, line);
    if (node.anchor) this.anchors.set(node.anchor, placed);
    return placed;
  }

  private collection(node: ParsedNode, depth: number, line: number): Placed {
    if (depth > MANIFEST_LIMITS.nesting) this.refuse(line, TOO_DEEP);
    if (isMap(node)) return this.map(node.items, depth, line);
    const items = (isSeq(node) ? node.items : []).map(item =>
      isPair(item)
        ? this.map([item as Entry], depth + 1, line)
        : this.node(item, depth, line),
    );
    return { line, items };
  }

  private scalar(node: Scalar.Parsed, line: number): ScalarValue {
    const { source, tag, type } = node;
    if (!tag) return type === 'PLAIN' ? resolvePlain(source) : source;
    const value = resolveTagged(source, tag);
    if (value !== undefined) return value;
    return this.refuse(line, {
      cause: `the value does not fit its tag ${tag.replace(/^tag:.*:/, '!!')}`,
      fix: 'Remove the tag, or correct the value.',
    });
  }

  private alias({ source }: Alias, depth: number, line: number): Placed {
    const target = this.anchors.get(source);
    if (target) {
      this.charge(target, depth, line);
      return { ...target, line };
    }
    return this.refuse(
      line,
      this.anchors.has(source)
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

  /** Walks what an alias stands for, and stops as soon as that is too much. */
  private charge(placed: Placed, depth: number, line: number): void {
    const { scalar, items, fields } = placed;
    this.aliasRoom -= BYTES_PER_VALUE;
    if (typeof scalar === 'string') this.aliasRoom -= scalar.length;
    for (const key of fields?.keys() ?? []) this.aliasRoom -= key.length;
    if (this.aliasRoom < 0) {
      this.refuse(line, {
        cause: `the aliases of this file expand to more than the limit of ${MANIFEST_LIMITS.aliasMebibytes} MiB`,
        fix: 'Use fewer aliases of aliases, or split the file.',
      });
    }
    const parts = items ?? fields?.values();
    if (!parts) return;
    if (depth >= MANIFEST_LIMITS.nesting) this.refuse(line, TOO_DEEP);
    for (const part of parts) this.charge(part, depth + 1, line);
  }

  private map(entries: Entry[], depth: number, start: number): Placed {
    const fields = new Map<string, Placed>();
    const written = new Map<string, number>();
    for (const entry of entries) {
      const key = this.node(entry.key, depth, start);
      const { line } = key;
      const name = this.keyName(key, entry.key);
      const value = this.node(entry.value, depth, line);
      const isMerge =
        name === '<<' && isScalar(entry.key) && entry.key.type === 'PLAIN';
      const added: Iterable<[string, Placed]> = isMerge
        ? this.merged(value, isAlias(entry.value), line)
        : [[name, { ...value, line }]];
      for (const [field, placed] of added) {
        this.warnIfReplaced(field, written.get(field), { line, isMerge });
        fields.set(field, placed);
      }
      if (!isMerge) written.set(name, line);
    }
    return { line: start, fields };
  }

  private warnIfReplaced(
    field: string,
    earlier: number | undefined,
    { line, isMerge }: { line: number; isMerge: boolean },
  ): void {
    if (earlier === undefined) return;
    this.warnings.push(
      isMerge
        ? {
            line,
            cause: `this merge replaces the "${field}" of line ${earlier}`,
            fix: 'Move the << above the keys that should win.',
          }
        : {
            line,
            cause: `"${field}" is given twice, and the one on line ${earlier} is ignored`,
            fix: 'Keep one of them. If another object starts here, put a --- line before it.',
          },
    );
  }

  private keyName(key: Placed, node: ParsedNode | null): string {
    if (key.scalar !== undefined && key.scalar !== null) {
      return keyText(key.scalar);
    }
    if (isMap(node) && node.flow) this.refuse(key.line, UNFILLED_TEMPLATE);
    return this.refuse(key.line, {
      cause: 'a key is empty, null, a list or a map',
      fix: 'Give it a name, or put it in quotes.',
    });
  }

  private merged(value: Placed, aliased: boolean, line: number) {
    const maps = aliased ? [value] : (value.items ?? [value]);
    // Of several maps, the first wins.
    return [...maps].reverse().flatMap(({ fields }) =>
      fields
        ? [...fields]
        : this.refuse(line, {
            cause: 'a merge key (<<) is given something other than maps',
            fix: 'Give it the alias of a map, or a list of such aliases.',
          }),
    );
  }
}
