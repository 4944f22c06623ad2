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
const OLD_COUNTER = 'Written by early releases of MCAD. Leave it out.';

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
      'Keywords, separated by commas. If any item has this, only such items decide when the wrapper is complete. A job is done when it ends, and another item once the type of a true condition begins with a keyword.',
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
  minAvailable: z
    .int32()
    .optional()
    .describe(
      'How many pods must be running or have succeeded once the grace has passed. With 0, one must if requeuing.timeInSeconds is set. With -1 none must, and a failure deletes nothing.',
    ),
  requeuing: z
    .object({
      timeInSeconds: z.int().describe('The first grace. 300 by default.'),
      initialTimeInSeconds: z.int().describe(OLD_COUNTER),
      maxTimeInSeconds: z.int().describe('Caps the grace. 0 for no cap.'),
      growthType: z
        .string()
        .describe(
          'How the grace grows with each retry: exponential (the default), linear or none.',
        ),
      numRequeuings: z.int().describe(OLD_COUNTER),
      maxNumRequeuings: z
        .int()
        .describe(
          'How many retries it gets. 0 for any number, and -1 for none.',
        ),
      forceDeletionTimeInSeconds: z
        .int()
        .describe(
          'How long its pods get to go before they are forced. 570 by default, and 0 for ever.',
        ),
      pauseTimeInSeconds: z
        .int()
        .describe('The pause before a retry. 90 by default.'),
    })
    .partial()
    .optional()
    .describe('What happens when it has too few pods.'),
  dispatchDuration: z
    .object({
      limit: z
        .int()
        .describe(
          'For how many seconds it may be deployed, over all its attempts. A short limit lets it start in room that is reserved for later. It cannot be raised after admission.',
        ),
      expected: z
        .int()
        .describe(
          'For how many seconds it should run. Only estimates read it.',
        ),
      overrun: z.boolean().describe(UNUSED),
    })
    .partial()
    .optional(),
  nodeSelector: unused(stringMap),
  clusterScheduling: z
    .object({
      clusters: z.array(z.object({ name: z.string() })),
      clusterSelector: labelSelectorSchema,
    })
    .partial()
    .optional()
    .describe(
      'On a hub, the members that it may run on: by name, and by their labels.',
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
  podSets: z
    .array(componentPodSetSchema)
    .max(WRAPPER_LIMITS.v1beta2PodSets)
    .optional()
    .describe('Where its pod templates are. Known kinds need none.'),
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
    .optional()
    .describe(
      'Merged into the pod sets, by position. Writing it takes a right of its own.',
    ),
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
    description:
      'The priority that it gains for each second of waiting, where the controller has --dynamic-priority.',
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
export type Component = z.infer<typeof componentSchema>;
export type ComponentPodSet = z.infer<typeof componentPodSetSchema>;
export type GenericItem = z.infer<typeof genericItemSchema>;
export type DeclaredPods = z.infer<typeof declaredPodsSchema>;
