// The controller's public summary. Every signed-in user may read it, so it holds no name
// of a wrapper, a namespace or a node.
import { z } from 'zod';
import { waitingReasonSchema } from '../appwrapper/api';
import { clusterType, type CrdDefinition, type KubeObject } from '../kube';
import { quotaSummarySchema } from '../quota/summarySchema';

export const QUEUE_STATUSES = clusterType(
  'mcad.dev/v1alpha1',
  'QueueStatus',
  'queuestatuses',
);
export const QUEUE_STATUS_NAME = 'default';

const amounts = z.record(z.string(), z.string());
const taints = z
  .array(z.string())
  .describe('As `key=value:Effect`. Only pods that tolerate them all get in.');

const poolFields = {
  capacity: amounts.describe('The sum of what the nodes can allocate.'),
  used: amounts.describe(
    'What live pods request, and what is held for admitted pods that have no node yet.',
  ),
};

const queueSummarySchema = z.object({
  ...poolFields,
  nodes: z
    .object({
      open: z.int(),
      tainted: z.int(),
      cordoned: z.int(),
      notReady: z.int(),
    })
    .describe('`capacity` and `used` cover the open nodes.'),
  taintedPools: z.array(z.object({ taints, nodes: z.int(), ...poolFields })),
  shapes: z
    .array(
      z.object({
        allocatable: amounts.describe('Of the smallest node of this shape.'),
        taints,
        nodes: z.int(),
        free: amounts,
        mostFree: amounts.describe('The most of each that one node has free.'),
      }),
    )
    .describe('Ready, uncordoned nodes by size: the 50 commonest shapes.'),
  counts: z.record(z.string(), z.int()).describe('Wrappers by state.'),
  waiting: z.int().describe('How many wrappers are in line.'),
  queue: z
    .array(
      z.object({
        uid: z.string(),
        position: z.int(),
        priority: z
          .int()
          .optional()
          .describe('With its ageing, and under its cap.'),
        quota: z
          .record(z.string(), z.string())
          .optional()
          .describe('Its leaf in each quota tree.'),
        reason: waitingReasonSchema,
        message: z
          .string()
          .optional()
          .describe('With current figures, where it names nothing private.'),
      }),
    )
    .describe('The first 500 in line.'),
  quotas: z
    .array(quotaSummarySchema)
    .optional()
    .describe('The quota trees. Without any, quota is off.'),
  settings: z
    .object({
      admitBy: z.string().describe('capacity, quota or external.'),
      preemption: z.boolean(),
      dynamicPriority: z.boolean(),
      maxPriority: z
        .int()
        .optional()
        .describe('The cap of the namespaces that have none of their own.'),
    })
    .optional()
    .describe('How the controller decides.'),
  blocked: z
    .string()
    .optional()
    .describe('Why nothing at all is being dispatched.'),
});

export type QueueSummary = z.infer<typeof queueSummarySchema>;

export interface QueueStatus extends KubeObject {
  status?: QueueSummary;
}

export const QUEUE_STATUS_CRD: CrdDefinition = {
  type: QUEUE_STATUSES,
  statusSubresource: true,
  schema: z.object({ status: queueSummarySchema.optional() }).meta({
    description:
      "The controller's summary of capacity and of the queue. There is one, named default.",
  }),
  columns: [
    { name: 'Waiting', type: 'integer', jsonPath: '.status.waiting' },
    { name: 'Running', type: 'integer', jsonPath: '.status.counts.Running' },
    { name: 'Open nodes', type: 'integer', jsonPath: '.status.nodes.open' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
};
