// Walks a value beside its schema, as the API server does with strict validation.
import { formatPath, isRecord, type Path } from '@mcad/core';
import { checkCelRules } from './celRules';
import { checkType, checkValue } from './checkValue';
import { error, quoted, warning, type LintIssue } from './finding';
import { fieldOf, type Schema } from './schema';
import { closest } from '../../cli/suggestions';

/** A map that is being walked, and the maps that it lies in. */
interface WalkedMap {
  value: Record<string, unknown>;
  schema: Schema;
  path: Path;
  parent?: WalkedMap;
}

const isAbsent = (value: unknown) => value === undefined || value === null;

/** The written map, at most `levels` further in, that has such a field. */
function innerPlace(
  field: string,
  { value, schema, path }: WalkedMap,
  levels: number,
): Path | undefined {
  for (const [name, inner] of Object.entries(schema.properties ?? {})) {
    if (!Object.hasOwn(value, name)) continue;
    const at = [...path, name];
    if (fieldOf(inner.items ?? inner, field)) return at;
    const part = value[name];
    const deeper =
      levels > 1 &&
      isRecord(part) &&
      innerPlace(field, { value: part, schema: inner, path: at }, levels - 1);
    if (deeper) return deeper;
  }
  return undefined;
}

/** Where a field could stand if only its indentation is wrong, or a parent is left out. */
function properPlace(field: string, place: WalkedMap): Path | undefined {
  const { schema, path, parent } = place;
  const outer = [parent, parent?.parent].find(
    each => fieldOf(each?.schema, field) && isAbsent(each?.value[field]),
  );
  const [only, another] = Object.keys(schema.properties ?? {}).filter(name =>
    fieldOf(fieldOf(schema, name), field),
  );
  return (
    innerPlace(field, place, 1) ??
    outer?.path ??
    innerPlace(field, place, 2) ??
    (only && !another ? [...path, only] : undefined)
  );
}

function unknownField(field: string, place: WalkedMap): LintIssue {
  const { schema, path, value } = place;
  const at = [...path, field];
  const cause = `unknown field ${quoted(field)}`;
  const slip = (fix: string) => error('unknown-field', at, cause, fix);
  if (/^[\u00a0\u2000-\u200b\u3000\ufeff]/.test(field)) {
    return slip('It starts with a special space. Retype the indentation.');
  }
  const known = Object.keys(schema.properties ?? {});
  const alike = closest(field, known);
  const home = properPlace(field, place);
  if (alike && !(home && Object.hasOwn(value, alike))) {
    return { ...slip(`Did you mean "${alike}"?`), meant: [...path, alike] };
  }
  // Whether it is dropped from a built-in type, or refused, depends on who creates the object.
  const report = (fix: string) =>
    schema.isBuiltIn
      ? warning('unknown-field', at, `${cause}, which has no effect`, fix)
      : slip(fix);
  if (home) {
    const step =
      formatPath(home.slice(path.length)) || formatPath(home.slice(-2));
    const fix = `It belongs ${step ? `under ${step}` : 'at the top'}: check its indentation.`;
    return { ...report(fix), meant: [...home, field] };
  }
  return report(
    schema.isBuiltIn
      ? 'Delete it, unless your cluster is new enough to know it.'
      : `Delete it. The fields here are ${known.join(', ')}.`,
  );
}

function checkFields(place: WalkedMap): LintIssue[] {
  const { value, schema, path } = place;
  const isOpen =
    !schema.properties || schema['x-kubernetes-preserve-unknown-fields'];
  const missing = (schema.required ?? [])
    .filter(field => isAbsent(value[field]))
    .map(field =>
      error(
        'missing-field',
        [...path, field],
        'it is missing',
        `Add ${field}.`,
      ),
    );
  const written = Object.entries(value).flatMap(([field, each]) => {
    const inner = fieldOf(schema, field) ?? schema.additionalProperties;
    if (!inner) return isOpen ? [] : unknownField(field, place);
    // The API server drops a null field.
    return each === null ? [] : walk(each, inner, [...path, field], place);
  });
  return [...missing, ...written];
}

function walk(
  value: unknown,
  schema: Schema,
  path: Path,
  parent?: WalkedMap,
): LintIssue[] {
  const wrongType = checkType(value, schema, path);
  if (wrongType) return [wrongType];
  const own = [
    ...checkValue(value, schema, path),
    ...checkCelRules(value, schema, path),
  ];
  if (isRecord(value)) {
    return [...own, ...checkFields({ value, schema, path, parent })];
  }
  const { items } = schema;
  if (!items || !Array.isArray(value)) return own;
  return own.concat(
    value.flatMap((item, index) => walk(item, items, [...path, index], parent)),
  );
}

/** The unknown and missing fields, wrong types and bad values in a value. */
export function checkShape(value: unknown, schema: Schema): LintIssue[] {
  return walk(value, schema, []);
}
