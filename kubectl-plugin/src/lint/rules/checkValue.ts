// One value against its schema, without looking inside it.
import { isRecord, parseQuantity, valueAt, type Path } from '@mcad/core';
import { error, invalid, quoted, type LintIssue } from './finding';
import type { Schema } from './schema';
import { suggest } from '../../cli/suggestions';

interface Expectation {
  name: string;
  accepts(value: unknown): boolean;
}

const isText = (value: unknown) => typeof value === 'string';
const isNumber = (value: unknown) => typeof value === 'number';

const EXPECTATIONS = {
  object: { name: 'a map', accepts: isRecord },
  array: { name: 'a list', accepts: Array.isArray },
  string: { name: 'a string', accepts: isText },
  integer: { name: 'a whole number', accepts: Number.isInteger },
  number: { name: 'a number', accepts: isNumber },
  boolean: { name: 'true or false', accepts: v => typeof v === 'boolean' },
  quantity: { name: 'a quantity', accepts: v => isText(v) || isNumber(v) },
  either: {
    name: 'a whole number or a string',
    accepts: value => isText(value) || Number.isInteger(value),
  },
} satisfies Record<string, Expectation>;

function typeOf(schema: Schema): keyof typeof EXPECTATIONS | undefined {
  if (schema.type) return schema.type;
  if (schema['x-kubernetes-int-or-string']) return 'either';
  // In our CRDs only quantities have no type.
  const isUntyped = schema['x-kubernetes-preserve-unknown-fields'];
  return isUntyped || schema.format === 'quantity' ? 'quantity' : undefined;
}

function describe(value: unknown): string {
  if (value === null) return 'empty';
  if (Array.isArray(value)) return 'a list';
  if (isRecord(value)) return 'a map';
  return `the ${typeof value} ${quoted(value)}`;
}

/** A scalar's own rule says best what it should look like. */
function formOf(schema: Schema): string | undefined {
  const message = schema['x-kubernetes-validations']?.[0]?.message;
  return message?.startsWith('must ') ? `It ${message}.` : undefined;
}

function typeFix(value: unknown, type: keyof typeof EXPECTATIONS): string {
  if (value === null) return 'Fill it in, or delete it.';
  if (type === 'array') return 'Start each entry with "- ", or put it in [ ].';
  if (type === 'object') {
    return Array.isArray(value)
      ? 'Remove the "- " before its fields.'
      : 'Write "key: value" lines below it, with a space after each colon.';
  }
  if (type === 'string') {
    return typeof value === 'boolean'
      ? 'Put it in quotes: without them, YAML reads yes, no, on, off, y and n as booleans too.'
      : 'Put it in quotes.';
  }
  return isText(value) && /^(-?\d+|true|false)$/.test(value)
    ? 'Remove the quotes.'
    : `Write ${EXPECTATIONS[type].name}.`;
}

export function checkType(
  value: unknown,
  schema: Schema,
  path: Path,
): LintIssue | undefined {
  const type = typeOf(schema);
  if (!type || EXPECTATIONS[type].accepts(value)) return undefined;
  const isScalar = !['object', 'array'].includes(type);
  return error(
    'wrong-type',
    path,
    `it is ${describe(value)}, where ${EXPECTATIONS[type].name} belongs`,
    (isScalar && formOf(schema)) || typeFix(value, type),
  );
}

type Fault = [cause: string, fix: string] | undefined;

function quantityFault(value: unknown): Fault {
  if (parseQuantity(String(value)) !== undefined) return undefined;
  const [, amount, unit, binary = ''] =
    /^([\d.]{1,20}) ?([kmgt])(i?)b?$/i.exec(String(value)) ?? [];
  const suffix = `${unit?.toUpperCase()}${binary.toLowerCase()}`;
  const meant = `${amount}${suffix === 'K' ? 'k' : suffix}`;
  return [
    `${quoted(value)} is not a quantity`,
    unit && !/ m$/.test(String(value))
      ? `Did you mean "${meant}"?`
      : 'Write a number with an optional suffix, such as 2, 0.5, 500m or 16Gi.',
  ];
}

function rangeFault(
  size: number,
  what: string,
  least = -Infinity,
  most = Infinity,
): Fault {
  if (size < least) return [`${what} ${size}`, `The least is ${least}.`];
  return size > most ? [`${what} ${size}`, `The limit is ${most}.`] : undefined;
}

function textFault(text: string, schema: Schema): Fault {
  const { enum: words, pattern, format, minLength, maxLength } = schema;
  // To Kubernetes' own types, an empty string is no value.
  if (words && !words.includes(text) && (text || !schema.isBuiltIn)) {
    return [`${quoted(text)} is not one of its values`, suggest(text, words)];
  }
  const encoded = text.replace(/[\r\n]/g, '');
  const isBase64 = () =>
    encoded.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(encoded);
  if (format === 'byte' && !isBase64()) {
    return ['it is not base64', "Encode it, or use a Secret's stringData."];
  }
  const length = rangeFault(text.length, 'its length is', minLength, maxLength);
  if (length || !pattern || new RegExp(pattern).test(text)) return length;
  return [
    `${quoted(text)} has the wrong form`,
    formOf(schema) ?? `It must match ${pattern}.`,
  ];
}

function listFault(list: unknown[], schema: Schema): Fault {
  const { minItems, maxItems, 'x-kubernetes-list-map-keys': keys } = schema;
  const isUnique = keys || schema['x-kubernetes-list-type'] === 'set';
  const seen = new Set<unknown>([]);
  for (const entry of isUnique ? list : []) {
    const key = valueAt(entry, keys ?? []);
    if (key !== undefined && seen.has(key)) {
      return [`it has ${quoted(key)} twice`, 'Rename or delete one of them.'];
    }
    seen.add(key);
  }
  return rangeFault(list.length, 'its length is', minItems, maxItems);
}

function faultOf(value: unknown, schema: Schema): Fault {
  if (typeOf(schema) === 'quantity') return quantityFault(value);
  if (isText(value)) return textFault(value, schema);
  if (Array.isArray(value)) return listFault(value, schema);
  return isNumber(value)
    ? rangeFault(value, 'it is', schema.minimum, schema.maximum)
    : undefined;
}

/** For a value that has the right type. */
export function checkValue(
  value: unknown,
  schema: Schema,
  path: Path,
): LintIssue[] {
  const fault = faultOf(value, schema);
  return fault ? [invalid(path, ...fault)] : [];
}
