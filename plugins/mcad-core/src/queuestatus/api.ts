// The controller's public summary. Every signed-in user may read it, so it holds no name
// of a wrapper, a team's namespace or a node.
import { z } from 'zod';
import { waitingReasonSchema } from '../appwrapper/api';
import { memberSummarySchema } from '../clusters/api';
import { clusterType, type CrdDefinition, type KubeObject } from '../kube';
import { quotaSummarySchema } from '../quota/summarySchema';
import { bookingsSchema, holdsSchema } from './bookedSchema';
import { estimateSchema, forecastSchema } from './estimateSchema';
import { heldSchema } from './heldSchema';
import { tallySchema } from './tallySchema';
import { capacitySummarySchema } from '../placement/capacitySchema';

const reservedSchema = z.object({
  uid: z.string().describe('The wrapper that has the reservation.'),
  since: z.string(),
  cluster: z
    .string()
    .optional()
    .describe('On a hub, the member that has the reserved nodes.'),
  flavors: z
    .array(z.string())
    .optional()
    .describe('Those that its pods will get.'),
  nodes: z.int().describe('How many are held, wholly or in part.'),
  held: z.record(z.string(), z.string()).describe('What its pods request.'),
  idle: z
    .record(z.string(), z.string())
    .optional()
    .describe('The part of that which is free now. `used` does not count it.'),
  startBy: z
    .string()
    .optional()
    .describe(
      'When the work in its way must be gone. Absent if some of that has no time limit.',
    ),
  gapUntil: z
    .string()
    .optional()
    .describe('A job that surely ends by then may use the reserved capacity.'),
  lapsesAt: z
    .string()
    .optional()
    .describe('Without `startBy`: when it lapses, if it makes no progress.'),
});

export const QUEUE_STATUSES = clusterType(
  'mcad.dev/v1alpha1',
  'QueueStatus',
  'queuestatuses',
);
export const QUEUE_STATUS_NAME = 'default';

const queueSummarySchema = z.object({
  ...capacitySummarySchema.shape,
  members: z
    .array(memberSummarySchema)
    .optional()
    .describe(
      'Only on a hub. The figures above then add up its ready members.',
    ),
  counts: z
    .record(z.string(), z.int())
    .describe('Wrappers and queued objects by state. An array counts as one.'),
  waiting: z.int().describe('How many wrappers are in the queue.'),
  queue: z
    .array(
      z.object({
        uid: z.string(),
        position: z.int(),
        firstSeen: z
          .string()
          .optional()
          .describe(
            'Among more than 500 jobs, its `controllerfirsttimestamp`, by which a field selector finds it.',
          ),
        listedWith: z
          .string()
          .optional()
          .describe(
            'Among more than 500 jobs, the `uid` that a list of the waiting jobs of its namespace begins with.',
          ),
        priority: z
          .int()
          .optional()
          .describe('With its ageing, and under its cap.'),
        quota: z
          .record(z.string(), z.string())
          .optional()
          .describe('Its leaf in each quota tree.'),
        asks: z
          .record(z.string(), z.string())
          .optional()
          .describe('What it asks of those leaves.'),
        turns: z
          .array(z.int())
          .optional()
          .describe(
            'Where several take turns, a number for its namespace and one for its submitter. The later their last start, the higher; below 0 for none. Empty for a job that takes no turns.',
          ),
        reason: waitingReasonSchema,
        behind: z
          .string()
          .optional()
          .describe(
            'With `BehindReservation`: the `uid` of the reservation in its way.',
          ),
        message: z
          .string()
          .optional()
          .describe('With current figures, where it names nothing private.'),
        estimate: estimateSchema.optional(),
      }),
    )
    .describe('The first 500 in the queue.'),
  forecast: forecastSchema.optional(),
  reservation: reservedSchema
    .optional()
    .describe('The capacity that is reserved for a job that has waited long.'),
  otherReservations: z
    .array(reservedSchema)
    .optional()
    .describe('Those after it, each on another flavor, domain or member.'),
  bookings: bookingsSchema,
  holds: holdsSchema,
  held: heldSchema,
  quotas: z
    .array(quotaSummarySchema)
    .optional()
    .describe('The quota trees. Without any, quota is off.'),
  settings: z
    .object({
      admitBy: z.string().describe('capacity, quota or external.'),
      flavorLabel: z
        .string()
        .optional()
        .describe('The node label each of whose values is a flavor.'),
      preemption: z.boolean(),
      dynamicPriority: z.boolean(),
      reserveAfterSeconds: z
        .number()
        .optional()
        .describe('Absent when nothing is ever reserved.'),
      guaranteedRunTimeSeconds: z
        .number()
        .optional()
        .describe('For how long a job that has started is not evicted.'),
      maxCheckpointGraceSeconds: z
        .number()
        .optional()
        .describe('The longest notice that a job gets before it is stopped.'),
      halfLifeSeconds: z
        .number()
        .optional()
        .describe(
          'Of the use that fair share compares. Absent when that is off.',
        ),
      nodeWaitSeconds: z
        .number()
        .optional()
        .describe('When admitting by quota, how long pods get to find nodes.'),
      maxPriority: z
        .int()
        .optional()
        .describe('The cap of the namespaces that have none of their own.'),
      priorityClasses: z
        .record(z.string(), z.int())
        .optional()
        .describe('The value of each PriorityClass.'),
    })
    .optional()
    .describe('How the controller decides.'),
  expireAfterSeconds: z
    .number()
    .optional()
    .describe('When finished work that sets no time of its own is deleted.'),
  accelerators: z
    .array(tallySchema)
    .optional()
    .describe('Where all the GPUs are, and each other kind of accelerator.'),
  deviceClasses: z
    .array(z.object({ name: z.string(), countsAs: z.string() }))
    .optional()
    .describe(
      'Each DeviceClass, and the resource that its devices count as. Absent where the cluster does not serve `resource.k8s.io/v1`.',
    ),
  missingDevices: z
    .array(
      z.object({ resource: z.string(), amount: z.string(), nodes: z.int() }),
    )
    .optional()
    .describe('What ready nodes have in their capacity, and do not offer.'),
  leaseNamespace: z
    .string()
    .optional()
    .describe(
      "Where the controller's Lease is. One of its name anywhere else is ignored.",
    ),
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
      "The controller's summary of capacity and of the queue. There is one, named default. Every signed-in user may read it, so it names no wrapper or node, and no namespace but the controller's. It is written at most every 2 s. Behind a long queue, its forecast can be a minute old.",
  }),
  columns: [
    { name: 'Waiting', type: 'integer', jsonPath: '.status.waiting' },
    { name: 'Running', type: 'integer', jsonPath: '.status.counts.Running' },
    { name: 'Open nodes', type: 'integer', jsonPath: '.status.nodes.open' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
  ],
};
