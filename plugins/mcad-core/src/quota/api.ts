// QuotaSubtree: some nodes of a quota tree, and the node that they hang from.
import { z } from 'zod';
import {
  namespacedType,
  resourceListSchema,
  type CrdDefinition,
  type KubeObject,
} from '../kube';

export const QUOTA_SUBTREES = namespacedType(
  'quota.codeflare.dev/v1alpha1',
  'QuotaSubtree',
  'quotasubtrees',
);

/** The group that went with `mcad.ibm.com`. */
export const LEGACY_QUOTA_SUBTREES = namespacedType(
  'ibm.com/v1',
  'QuotaSubtree',
  'quotasubtrees',
);

/** Its value names the tree. On a wrapper, the tree's name is the key and a leaf the value. */
export const TREE_LABEL = 'tree';
/** The leaf of a wrapper that names none, and whose namespace is bound to none. */
export const DEFAULT_LEAF = 'default';
/** On a Namespace: the highest priority that counts for its wrappers. */
export const MAX_PRIORITY_ANNOTATION = 'mcad.dev/max-priority';

const UNUSED = 'Accepted for older clients, and not used.';

const childSchema = z.object({
  name: z.string().describe('The name of the node, unique within its tree.'),
  quotas: z
    .object({
      requests: resourceListSchema
        .optional()
        .describe(
          'What the node is owed. Of a resource that only other nodes of the tree name, it is owed none.',
        ),
      hardLimit: z
        .boolean()
        .optional()
        .describe('Work below this node never uses more than `requests`.'),
      disabled: z.boolean().optional().describe(UNUSED),
    })
    .optional(),
  namespaces: z
    .array(z.string())
    .optional()
    .describe(
      'Binds a leaf: wrappers in these namespaces are charged to it without a label, and no others may name it.',
    ),
  namespace: z.string().optional().describe(UNUSED),
  path: z.string().optional().describe(UNUSED),
});

export const quotaSubtreeSpecSchema = z.object({
  parent: z
    .string()
    .optional()
    .describe(
      'The node that the children hang from. Without it, the child is the root.',
    ),
  parentNamespace: z.string().optional().describe(UNUSED),
  children: z.array(childSchema).optional(),
});

const amounts = z.record(z.string(), z.string());

const allocationSchema = z
  .object({
    name: z.string(),
    namespace: z.string(),
    path: z.string().describe('From the root, with slashes.'),
    allocated: z.object({ requests: amounts.optional() }),
    borrowed: amounts.describe('What it uses beyond its quota.'),
  })
  .partial();

const statusSchema = z
  .object({
    totalAllocation: allocationSchema.describe('The sum over the children.'),
    children: z.array(allocationSchema),
    conditions: z.array(
      z.object({
        type: z.string(),
        status: z.string(),
        reason: z.string().optional(),
        message: z.string().optional(),
        observedGeneration: z.int().optional(),
        lastTransitionTime: z.string().optional(),
      }),
    ),
  })
  .partial();

export type QuotaChild = z.infer<typeof childSchema>;
export type QuotaSubtreeStatus = z.infer<typeof statusSchema>;

export interface QuotaSubtree extends KubeObject {
  spec?: z.infer<typeof quotaSubtreeSpecSchema>;
  status?: QuotaSubtreeStatus;
}

const ready = (field: string) =>
  `.status.conditions[?(@.type=="Ready")].${field}`;

export const QUOTA_SUBTREE_CRD: CrdDefinition = {
  type: QUOTA_SUBTREES,
  statusSubresource: true,
  schema: z
    .object({
      spec: quotaSubtreeSpecSchema.optional(),
      status: statusSchema.optional(),
    })
    .meta({
      description:
        'Nodes of the quota tree that the label `tree` names. It counts only in the namespaces that the controller is told to trust.',
    }),
  columns: [
    { name: 'Tree', type: 'string', jsonPath: '.metadata.labels.tree' },
    { name: 'Parent', type: 'string', jsonPath: '.spec.parent' },
    { name: 'Ready', type: 'string', jsonPath: ready('status') },
    { name: 'Reason', type: 'string', jsonPath: ready('reason') },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    {
      name: 'Message',
      type: 'string',
      jsonPath: ready('message'),
      priority: 1,
    },
  ],
};

export const LEGACY_QUOTA_SUBTREE_CRD: CrdDefinition = {
  ...QUOTA_SUBTREE_CRD,
  type: LEGACY_QUOTA_SUBTREES,
};
