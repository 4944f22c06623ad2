// The union of both dialects' specs. No field has a default in the schema: a default there
// would apply only when its parent is present, and would show up as drift in GitOps tools.
import { z } from 'zod';
import {
  labelSelectorSchema,
  quantitySchema,
  replaceWith,
  resourceListSchema,
  type Manifest,
} from '../../kube';
import { WRAPPER_LIMITS } from './names';

const UNUSED = 'Accepted for older clients, and not used.';
const NOT_ENFORCED = 'Accepted and stored; this release does not act on it.';

const anyObject = z.looseObject({});
const unused = <T extends z.ZodType>(schema: T) =>
  schema.optional().describe(UNUSED);
const stringMap = z.record(z.string(), z.string());

const manifestSchema = (anyObject as unknown as z.ZodType<Manifest>).meta({
  description: "A whole manifest. It is created in the wrapper's namespace.",
  'x-kubernetes-embedded-resource': true,
});

const strayTypeFields = {
  apiVersion: unused(z.string()),
  kind: unused(z.string()),
  metadata: unused(anyObject),
};

const declaredPodsSchema = z.object({
  replicas: z.int32().min(0).describe('How many pods of this size there are.'),
  requests: resourceListSchema.describe('What each pod requests.'),
  limits: resourceListSchema
    .optional()
    .describe('Stands in for a request that is zero or absent.'),
});

const genericItemSchema = z.object({
  generictemplate: manifestSchema.optional(),
  custompodresources: z
    .array(declaredPodsSchema)
    .optional()
    .describe("The item's demand, in place of what its pod templates say."),
  completionstatus: z
    .string()
    .optional()
    .describe(
      'Keywords, separated by commas. The item is done once the type of a true condition contains one. If any item has this, only such items decide when the wrapper is complete.',
    ),
  replicas: unused(z.int32()),
  replica: unused(z.int32()),
  minavailable: unused(z.int32()),
  allocated: unused(z.int32()),
  priority: unused(z.number()),
  priorityslope: unused(quantitySchema),
  ...strayTypeFields,
});

const resourcesSchema = z.object({
  GenericItems: z
    .array(genericItemSchema)
    .max(WRAPPER_LIMITS.items)
    .optional()
    .describe('The wrapped objects. They are created in this order.'),
  Items: z
    .array(anyObject)
    .optional()
    .meta({
      description: 'Accepted only when empty. Use GenericItems.',
      'x-kubernetes-validations': [
        {
          rule: 'self.size() == 0',
          message:
            'resources.Items is accepted only when empty: move each entry to GenericItems, and rename its template to generictemplate',
        },
      ],
    }),
  ...strayTypeFields,
});

const timeWindowSchema = z
  .object({
    minTimestamp: z.string().nullable(),
    desiredTimestamp: z.string().nullable(),
    maxTimestamp: z.string().nullable(),
  })
  .partial();

const schedulingSpecSchema = z.object({
  minAvailable: z.int32().optional().describe(NOT_ENFORCED),
  requeuing: z
    .object({
      timeInSeconds: z.int(),
      initialTimeInSeconds: z.int(),
      maxTimeInSeconds: z.int(),
      growthType: z.string(),
      numRequeuings: z.int(),
      maxNumRequeuings: z.int(),
      forceDeletionTimeInSeconds: z.int(),
      pauseTimeInSeconds: z.int(),
    })
    .partial()
    .optional()
    .describe(NOT_ENFORCED),
  dispatchDuration: z
    .object({ limit: z.int(), expected: z.int(), overrun: z.boolean() })
    .partial()
    .optional()
    .describe(NOT_ENFORCED),
  nodeSelector: unused(stringMap),
  clusterScheduling: unused(
    z
      .object({
        clusters: z.array(z.object({ name: z.string() })),
        clusterSelector: labelSelectorSchema,
      })
      .partial(),
  ),
  dispatchingWindow: unused(
    z.object({ start: timeWindowSchema, end: timeWindowSchema }).partial(),
  ),
});

export const componentPodSetSchema = z.object({
  path: z.string().describe('Where the pod template is, from `template` on.'),
  replicas: z.int32().optional(),
  annotations: stringMap.optional(),
});

const componentSchema = z.object({
  template: manifestSchema,
  annotations: stringMap.optional(),
  podSets: z.array(componentPodSetSchema).optional(),
  podSetInfos: z
    .array(
      z
        .object({
          labels: stringMap,
          annotations: stringMap,
          nodeSelector: stringMap,
          tolerations: z.array(anyObject),
          schedulingGates: z.array(z.object({ name: z.string() })),
        })
        .partial(),
    )
    .optional(),
});

export const wrapperSpecSchema = z.object({
  suspend: z
    .boolean()
    .optional()
    .describe('Holds the wrapper. If it is deployed, its items are removed.'),
  priority: z
    .int32()
    .optional()
    .describe('Larger goes first. Unrelated to the priority of pods.'),
  priorityslope: quantitySchema.optional().meta({
    description: NOT_ENFORCED,
    ...replaceWith({ 'x-kubernetes-preserve-unknown-fields': true }),
  }),
  resources: resourcesSchema
    .optional()
    .describe('The items of a v1beta1 wrapper.'),
  schedulingSpec: schedulingSpecSchema.optional(),
  service: unused(anyObject),
  selector: unused(labelSelectorSchema),
  components: z
    .array(componentSchema)
    .max(WRAPPER_LIMITS.items)
    .optional()
    .describe('The items of a v1beta2 wrapper.'),
  managedBy: z
    .string()
    .max(253)
    .optional()
    .describe(
      'Names another controller, which mcad then leaves the wrapper to.',
    ),
});

export type AppWrapperSpec = z.infer<typeof wrapperSpecSchema>;
export type GenericItem = z.infer<typeof genericItemSchema>;
export type DeclaredPods = z.infer<typeof declaredPodsSchema>;
