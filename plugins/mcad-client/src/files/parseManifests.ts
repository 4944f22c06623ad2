import { decode } from './decode';
import { documentsOf, lineBreaksIn, type DocumentText } from './documents';
import { ManifestError, type FileFault } from './ManifestError';
import type { FileManifest, SourcedManifest } from './SourcedManifest';
import { parseSyntax } from './syntax';
import { ValueReader, type Placed } from './ValueReader';

const NAME_THE_TYPE =
  'Start each object with its apiVersion and kind, such as "apiVersion: batch/v1" and "kind: Job".';

function toValue(file: string, placed: Placed): unknown {
  const { line, scalar, items, fields } = placed;
  if (items) return items.map(item => toValue(file, item));
  // Unlike an assignment, fromEntries keeps `__proto__` as the key that it is.
  if (fields) {
    return Object.fromEntries(
      [...fields].map(([key, value]) => [key, toValue(file, value)]),
    );
  }
  const isInteger = typeof scalar === 'bigint';
  if (!isInteger && typeof scalar !== 'number') return scalar;
  const number = Number(scalar);
  // From 2^63 on, kubectl rounds as well.
  const isRounded =
    isInteger && !Number.isSafeInteger(number) && scalar < 2n ** 63n;
  if (Number.isFinite(number) && !isRounded) return number + 0;
  throw new ManifestError(file, {
    line,
    cause: isRounded
      ? `the integer ${scalar} is past the limit of ${Number.MAX_SAFE_INTEGER}, and would lose digits`
      : 'Kubernetes has no value for .inf or .nan',
    fix: 'Put it in quotes, or use a smaller number.',
  });
}

function lineIn(root: Placed, path: readonly (string | number)[]): number {
  let placed = root;
  for (const step of path) {
    const next =
      placed.fields?.get(String(step)) ?? placed.items?.[Number(step)];
    if (!next) break;
    placed = next;
  }
  return placed.line;
}

function requireType(file: string, { line, items, fields }: Placed): void {
  if (!fields) {
    throw new ManifestError(file, {
      line,
      cause: `this is ${items ? 'a list' : 'plain text'}, not a Kubernetes object`,
      fix: items
        ? 'Separate the objects with --- lines, or make them the items of a "kind: List".'
        : NAME_THE_TYPE,
    });
  }
  for (const name of ['kind', 'apiVersion']) {
    const value = fields.get(name)?.scalar;
    if (typeof value === 'string' && value) continue;
    const alike = [...fields.keys()].find(
      key => key !== name && key.toLowerCase().includes(name.toLowerCase()),
    );
    throw new ManifestError(file, {
      line: fields.get(alike ?? name)?.line ?? line,
      cause: `the object has no ${name}`,
      fix: alike ? `Write "${name}" in place of "${alike}".` : NAME_THE_TYPE,
    });
  }
}

/** The items of a `JobList` need not say that they are Jobs. */
function withTypeOf(list: Map<string, Placed>, item: Placed): Placed {
  const { line, fields } = item;
  if (!fields || fields.has('kind') || fields.has('apiVersion')) return item;
  const kind = String(list.get('kind')?.scalar).replace(/List$/, '');
  const type: [string, Placed][] = [
    ['apiVersion', { line, scalar: list.get('apiVersion')?.scalar }],
    ['kind', { line, scalar: kind }],
  ];
  return { line, fields: new Map([...type, ...fields]) };
}

/** To kubectl, whatever has `items` is a list, whatever its kind. */
function objectsIn(file: string, root: Placed): Placed[] {
  requireType(file, root);
  const { fields = new Map<string, Placed>() } = root;
  const list = fields.get('items');
  if (!list) return [root];
  if (list.scalar === null) return [];
  if (!list.items) {
    throw new ManifestError(file, {
      line: list.line,
      cause: 'items is not a list',
      fix: 'Start each item with "- ".',
    });
  }
  return list.items.flatMap(item => objectsIn(file, withTypeOf(fields, item)));
}

function undecodedBytes({ text, firstLine }: DocumentText): FileFault[] {
  const at = text.indexOf('\ufffd');
  if (at < 0) return [];
  return [
    {
      line: firstLine + lineBreaksIn(text.slice(0, at)),
      cause: 'a character is not valid UTF-8, and is read as U+FFFD',
      fix: 'Save the file as UTF-8.',
    },
  ];
}

function manifestsIn(
  file: string,
  document: DocumentText,
  reader: ValueReader,
): SourcedManifest[] {
  const { root, warnings } = reader.read(parseSyntax(file, document));
  if (root.scalar === null) return [];
  return objectsIn(file, root).map((object, index) => ({
    manifest: toValue(file, object) as FileManifest,
    file,
    line: object.line,
    lineOf: path => lineIn(object, path),
    warnings: index ? [] : [...undecodedBytes(document), ...warnings],
  }));
}

/** The objects of one file, one by one, so that those before a fault are not lost. */
export function* parseManifests(
  file: string,
  bytes: Uint8Array,
): Generator<SourcedManifest> {
  const reader = new ValueReader(file);
  for (const document of documentsOf(file, decode(file, bytes))) {
    if (document.text.trim()) yield* manifestsIn(file, document, reader);
  }
}
