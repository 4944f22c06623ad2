import { isRecord, type Path } from '@mcad/core';
import { decodeText } from '@mcad/kube';
import { isMap, isScalar, isSeq } from 'yaml';
import { documentsOf } from './documents';
import type { FileFault } from './ManifestError';
import type { FileManifest, SourcedManifest } from './SourcedManifest';
import { parseDocument, type ParsedDocument } from './syntax';
import { toValue } from './toValue';

const NAME_THE_TYPE =
  'Start each object with its apiVersion and kind, such as "apiVersion: batch/v1" and "kind: Job".';

/** Where a field is written, or else the nearest of its parents. */
function nodeAt({ document }: ParsedDocument, path: Path): unknown {
  let place: unknown = document.contents;
  let value = place;
  for (const step of path) {
    const pair = (isMap(value) ? value.items : []).find(
      ({ key }) => isScalar(key) && String(key.value) === String(step),
    );
    value = isSeq(value) ? value.items[Number(step)] : pair?.value;
    place = pair?.key ?? value ?? place;
  }
  return place;
}

function typeFault(object: unknown): [Path, FileFault] | undefined {
  if (!isRecord(object)) {
    const isList = Array.isArray(object);
    const cause = `this is ${isList ? 'a list' : 'plain text'}, not a Kubernetes object`;
    const split =
      'Separate the objects with --- lines, or make them the items of a "kind: List".';
    return [[], { cause, fix: isList ? split : NAME_THE_TYPE }];
  }
  const name = ['kind', 'apiVersion'].find(
    field => typeof object[field] !== 'string' || !object[field],
  );
  if (!name) return undefined;
  const alike = Object.keys(object).find(
    key => key !== name && key.toLowerCase().includes(name.toLowerCase()),
  );
  const fix = alike ? `Write "${name}" in place of "${alike}".` : NAME_THE_TYPE;
  return [[alike ?? name], { cause: `the object has no ${name}`, fix }];
}

/** The items of a `JobList` need not say that they are Jobs. */
const withTypeOf = ({ apiVersion, kind }: FileManifest, item: unknown) =>
  isRecord(item) && !('kind' in item || 'apiVersion' in item)
    ? { apiVersion, kind: kind.replace(/List$/, ''), ...item }
    : item;

/** To kubectl, whatever has `items` is a list, whatever its kind. */
function objectsIn(
  parsed: ParsedDocument,
  value: unknown,
  path: Path = [],
): [Path, FileManifest][] {
  const refuse = (field: Path, fault: FileFault) =>
    parsed.refuse(nodeAt(parsed, [...path, ...field]), fault);
  const fault = typeFault(value);
  if (fault) refuse(...fault);
  const object = value as FileManifest;
  if (!('items' in object)) return [[path, object]];
  const items = object.items ?? [];
  if (!Array.isArray(items)) {
    const fix = 'Start each item with "- ".';
    return refuse(['items'], { cause: 'items is not a list', fix });
  }
  return items.flatMap((item, index) =>
    objectsIn(parsed, withTypeOf(object, item), [...path, 'items', index]),
  );
}

/** The objects of one file, one by one, so that those before a fault are not lost. */
export function* parseManifests(
  file: string,
  bytes: Uint8Array,
): Generator<SourcedManifest> {
  const aliases = { bytes: 0 };
  for (const text of documentsOf(file, decodeText(bytes))) {
    if (!text.text.trim()) continue;
    const parsed = parseDocument(file, text);
    const value = toValue(parsed, aliases);
    if (value === null) continue;
    yield* objectsIn(parsed, value).map(([root, manifest], index) => {
      const lineOf = (path: Path) =>
        parsed.lineOf(nodeAt(parsed, [...root, ...path]));
      const warnings = index ? [] : parsed.warnings;
      return { manifest, file, line: lineOf([]), lineOf, warnings };
    });
  }
}
