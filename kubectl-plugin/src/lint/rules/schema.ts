import {
  memoizeByObject,
  toCrd,
  valueAt,
  type CrdDefinition,
} from '@mcad/core';

/** The part of OpenAPI that our CRDs and the built-in kinds use. */
export interface Schema {
  type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  /** Beside OpenAPI's own formats, `quantity`. */
  format?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  enum?: string[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-embedded-resource'?: boolean;
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-validations'?: { rule: string; message: string }[];
  /** One of Kubernetes' own types, to which a later release may add fields. */
  isBuiltIn?: boolean;
}

export const ANYTHING: Schema = {};

export function fieldOf(schema: Schema | undefined, name: string) {
  const { properties = {} } = schema ?? {};
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** The very schema that the API server is given, so that the two cannot disagree. */
export const schemaOfCrd = memoizeByObject(
  (definition: CrdDefinition) =>
    valueAt(toCrd(definition), [
      ...['spec', 'versions', 0],
      ...['schema', 'openAPIV3Schema'],
    ]) as Schema,
);
