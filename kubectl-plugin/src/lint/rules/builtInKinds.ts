import { memoizeByObject } from '@mcad/core';
import table from '../builtInKinds.json';
import { ANYTHING, type Schema } from './schema';

/** What lint knows of Kubernetes itself. */
interface BuiltInKinds {
  /** Such as `1.34`. */
  version: string;
  /** What the chart lets a wrapper hold by default, as `group/Kind`. */
  wrappable: string[];
  /** As `apiVersion Kind`. */
  clusterScoped: string[];
  /** The type of each `apiVersion Kind`. */
  kinds: Record<string, string>;
  /**
   * The fields of each type, with `!` after those that are required. A field is a scalar, the
   * name of a type, `[]list`, `{}map` or `=one|of|these`.
   */
  types: Record<string, Record<string, string>>;
}

export const BUILT_IN: BuiltInKinds = table;

const SCALARS: Record<string, Schema> = {
  boolean: { type: 'boolean' },
  byte: { type: 'string', format: 'byte' },
  int32: { type: 'integer', minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  integer: { type: 'integer' },
  'int-or-string': { 'x-kubernetes-int-or-string': true },
  number: { type: 'number' },
  quantity: { format: 'quantity' },
  string: { type: 'string' },
};

const schemaOfFields = memoizeByObject(
  (fields: Record<string, string>): Schema => ({
    type: 'object',
    isBuiltIn: true,
    properties: Object.fromEntries(
      Object.entries(fields).map(([field, type]) => [
        field.replace('!', ''),
        builtInSchema(type),
      ]),
    ),
    required: Object.keys(fields)
      .filter(field => field.endsWith('!'))
      .map(field => field.slice(0, -1)),
  }),
);

/** The schema that a type of the table stands for. */
export function builtInSchema(type: string): Schema {
  const inner = () => builtInSchema(type.slice(2));
  if (type.startsWith('[]')) return { type: 'array', items: inner() };
  if (type.startsWith('{}')) {
    return { type: 'object', additionalProperties: inner() };
  }
  if (type.startsWith('=')) {
    return { type: 'string', isBuiltIn: true, enum: type.slice(1).split('|') };
  }
  const fields = BUILT_IN.types[type];
  return fields ? schemaOfFields(fields) : (SCALARS[type] ?? ANYTHING);
}
