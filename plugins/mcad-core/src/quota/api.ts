// QuotaSubtree: some nodes of a quota tree, and the node that they hang from.
import { z } from 'zod';
import {
  namespacedType,
  ofReady,
  resourceListSchema,
  type CrdDefinition,
  type KubeObject,
} from '../kube';
import { BUDGET_STATES, budgetSchema } from './budget';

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

/** Label that you set on a QuotaSubtree: the name of its tree. A wrapper chooses a leaf with the label `TREE: LEAF`. */
export const TREE_LABEL = 'tree';
/** The leaf of a wrapper that names none, and whose namespace is bound to none. */
export const DEFAULT_LEAF = 'default';
/**
 * Annotation that you set on a Namespace: the highest priority that counts for its wrappers. One
 * that is no whole number caps at 0.
 */
export const MAX_PRIORITY_ANNOTATION = 'mcad.dev/max-priority';

const UNUSED = 'Accepted for older clients, and not used.';

const childSchema = z.object({
  name: z.string().describe('The name of the node, unique within its tree.'),
  quotas: z
    .object({
      requests: resourceListSchema
        .optional()
        .describe(
          "The node's quota. Of a resource that only other nodes of the tree name, it has none.",
        ),
      flavors: z
        .record(z.string(), resourceListSchema)
        .optional()
        .describe(
          "Its quota of each flavor, as `H100: {nvidia.com/gpu: 8}`. A job counts against this and against `requests`. With no figure in `requests` for a resource that the tree limits there, the node's total is the sum of its flavors, and it has none of the tree's other flavors. Otherwise, of a flavor that only other nodes name, it has what its siblings leave of its parent's, up to its `requests`. A root that names none has its `requests`, or else the sum of the nodes below. A flavor that no node names counts only against `requests`.",
        ),
      hardLimit: z
        .boolean()
        .optional()
        .describe(
          'Jobs below this node never use more than `requests` and `flavors`. Without it, they may borrow. The root is always hard.',
        ),
      disabled: z.boolean().optional().describe(UNUSED),
    })
    .optional()
    .describe("The node's share."),
  weight: z
    .int()
    .min(1)
    .max(1_000_000)
    .optional()
    .describe(
      'Its fair share against its siblings, 1 by default. Among those that would borrow, the one with the least recent use for its weight goes first.',
    ),
  budget: budgetSchema.optional(),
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
  children: z
    .array(childSchema)
    .optional()
    .describe('The nodes that this object defines.'),
});

const amounts = z.record(z.string(), z.string());

const allocationSchema = z
  .object({
    name: z.string(),
    namespace: z.string(),
    path: z.string().describe('From the root, with slashes.'),
    allocated: z
      .object({ requests: amounts.optional() })
      .describe(
        'What is charged to it. `RESOURCE@FLAVOR` is the part that is of one flavor.',
      ),
    borrowed: amounts.describe('What it uses beyond its quota.'),
    budget: budgetSchema
      .pick({ hours: true })
      .extend({
        state: z
          .enum(BUDGET_STATES)
          .describe('It is `Low` from 80% of any of its hours.'),
        renewsAt: z.string().describe('When the next period begins.'),
      })
      .describe(
        'How far its budget has got in this period. `QueueStatus` has the hours used.',
      ),
  })
  .partial();

const statusSchema = z
  .object({
    totalAllocation: allocationSchema.describe('The sum over the children.'),
    children: z.array(allocationSchema).describe('The use of each child.'),
    conditions: z
      .array(
        z.object({
          type: z.string(),
          status: z.string(),
          reason: z.string().optional(),
          message: z.string().optional(),
          observedGeneration: z.int().optional(),
          lastTransitionTime: z.string().optional(),
        }),
      )
      .describe(
        '`Ready`, or why it is not in force. With budgets also `WithinBudget`, whose reason is `Within`, `Low` or `Spent`.',
      ),
  })
  .partial();

export type QuotaChild = z.infer<typeof childSchema>;
export type QuotaSubtreeStatus = z.infer<typeof statusSchema>;

export interface QuotaSubtree extends KubeObject {
  spec?: z.infer<typeof quotaSubtreeSpecSchema>;
  status?: QuotaSubtreeStatus;
}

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
        'Nodes of the quota tree that the label `tree` names. It counts only in the namespaces of --quota-namespaces.',
    }),
  columns: [
    { name: 'Tree', type: 'string', jsonPath: '.metadata.labels.tree' },
    { name: 'Parent', type: 'string', jsonPath: '.spec.parent' },
    { name: 'Ready', type: 'string', jsonPath: ofReady('status') },
    { name: 'Reason', type: 'string', jsonPath: ofReady('reason') },
    {
      name: 'Budget',
      type: 'string',
      jsonPath: '.status.conditions[?(@.type=="WithinBudget")].reason',
      priority: 1,
    },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    {
      name: 'Message',
      type: 'string',
      jsonPath: ofReady('message'),
      priority: 1,
    },
  ],
};

export const LEGACY_QUOTA_SUBTREE_CRD: CrdDefinition = {
  ...QUOTA_SUBTREE_CRD,
  type: LEGACY_QUOTA_SUBTREES,
};
