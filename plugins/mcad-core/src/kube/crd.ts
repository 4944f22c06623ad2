import { z } from 'zod';
import { isRecord } from './json';
import type { Manifest, Quantity } from './objects';
import type { ResourceType } from './resourceTypes';

/**
 * Keywords for the CRD that zod has no word for, such as `x-kubernetes-validations`.
 * They go in a schema's `.meta()`. With `replaceWith`, they stand for the whole schema.
 */
export function replaceWith(openApi: Record<string, unknown>) {
  return { 'x-mcad-replace-with': openApi };
}

/** A quantity has no type in a CRD, since `x-kubernetes-int-or-string` refuses `cpu: 0.5`. */
export const quantitySchema: z.ZodType<Quantity> = z
  .union([z.string(), z.number()])
  .meta(replaceWith({ 'x-kubernetes-preserve-unknown-fields': true }));

export const resourceListSchema = z.record(z.string(), quantitySchema);

/** YAML gives null for a key with nothing after it, and the API server reads that as absent. */
export const optional = <T extends z.ZodType>(schema: T) =>
  schema.nullish().transform(value => value ?? undefined);

export const labelSelectorSchema = z.object({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z
    .array(
      z.object({
        key: z.string(),
        operator: z.string(),
        values: z.array(z.string()).optional(),
      }),
    )
    .optional(),
});

function mapValues(
  record: Record<string, unknown>,
  change: (value: unknown) => unknown,
) {
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [key, change(value)]),
  );
}

function withoutImpliedBounds(schema: Record<string, unknown>) {
  const { minimum, maximum, ...rest } = schema;
  return {
    ...rest,
    ...(minimum !== Number.MIN_SAFE_INTEGER && { minimum }),
    ...(maximum !== Number.MAX_SAFE_INTEGER && { maximum }),
  };
}

/** Rewrites JSON Schema into the structural subset that a CRD allows. */
function toStructural(node: unknown): unknown {
  if (!isRecord(node)) return node;
  const {
    'x-mcad-replace-with': replacement,
    additionalProperties: values,
    properties,
    items,
    ...keywords
  } = node;
  if (isRecord(replacement)) {
    const { description, default: fallback } = keywords;
    return { description, default: fallback, ...replacement };
  }
  const isOpen = isRecord(values) && Object.keys(values).length === 0;
  const hasFields = isRecord(properties) && Object.keys(properties).length > 0;
  return {
    ...withoutImpliedBounds(keywords),
    propertyNames: undefined,
    items: toStructural(items),
    properties: hasFields ? mapValues(properties, toStructural) : undefined,
    ...(isOpen
      ? { 'x-kubernetes-preserve-unknown-fields': true }
      : { additionalProperties: toStructural(values || undefined) }),
  };
}

export interface PrinterColumn {
  name: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
  jsonPath: string;
  /** 1 shows the column only with `-o wide`. */
  priority?: number;
}

export interface CrdDefinition {
  /** Its version is the one that is stored. */
  type: ResourceType;
  alsoServed?: string[];
  shortNames?: string[];
  /** The whole object, without `apiVersion`, `kind` and `metadata`. */
  schema: z.ZodType;
  columns: PrinterColumn[];
  /** For field selectors, as `status.phase`. */
  selectable?: string[];
  statusSubresource: boolean;
}

/** The CustomResourceDefinition that a zod schema describes. */
export function toCrd(definition: CrdDefinition): Manifest {
  const { type, alsoServed = [], shortNames, schema, columns } = definition;
  const openAPIV3Schema = toStructural(
    z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input' }),
  );
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${type.plural}.${type.group}` },
    spec: {
      group: type.group,
      scope: type.namespaced ? 'Namespaced' : 'Cluster',
      names: {
        kind: type.kind,
        listKind: `${type.kind}List`,
        plural: type.plural,
        singular: type.kind.toLowerCase(),
        shortNames,
      },
      versions: [type.version, ...alsoServed].map(name => ({
        name,
        served: true,
        storage: name === type.version,
        subresources: definition.statusSubresource ? { status: {} } : undefined,
        additionalPrinterColumns: columns,
        selectableFields: definition.selectable?.map(path => ({
          jsonPath: `.${path}`,
        })),
        schema: { openAPIV3Schema },
      })),
    },
  };
  // Drops the keys that are undefined.
  return JSON.parse(JSON.stringify(crd));
}

/** The path of a column that shows a field of the condition `Ready`. */
export const ofReady = (field: string) =>
  `.status.conditions[?(@.type=="Ready")].${field}`;
