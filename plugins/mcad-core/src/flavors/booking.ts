// Booking: nodes that are set aside for a time, for some teams or for maintenance.
import { z } from 'zod';
import {
  clusterType,
  LABEL_VALUE,
  ofReady,
  replaceWith,
  type CrdDefinition,
  type KubeObject,
  type Quantity,
} from '../kube';
import { oneOf } from '../kube/oneOf';

export const BOOKINGS = clusterType('mcad.dev/v1alpha1', 'Booking', 'bookings');

/** @limit Node labels that one Booking selects by. */
const MOST_LABELS = 8;
/** @limit Quota leaves that one Booking is for. */
const MOST_LEAVES = 64;

const time = z.string().meta({ format: 'date-time' });

/** Unlike others it has a type, without which no rule could ask whether `requests` is there. */
const amount: z.ZodType<Quantity> = z.union([z.string(), z.number()]).meta(
  replaceWith({
    'x-kubernetes-int-or-string': true,
    minimum: 1,
    pattern: '^[0.]*[1-9][0-9]*(\\.[0-9]+)?([mkMGTPE]|[KMGTPE]i)?$',
  }),
);

export const bookingSpecSchema = z.object({
  start: time.describe(
    "Such as `2027-03-01T08:00:00Z`. From the moment it is made, a job is admitted to its nodes only if its time limit and its pods' grace period end by then. Jobs that were admitted before it was made are not stopped, and their later pods are not kept off its nodes.",
  ),
  end: time.describe(
    'From then on it has no effect. A job that was kept off its nodes may use them from its next attempt on.',
  ),
  nodeSelector: z
    .record(z.string(), z.string().regex(LABEL_VALUE))
    .meta({ minProperties: 1, maxProperties: MOST_LABELS })
    .optional()
    .describe(
      'It has the nodes with all these labels, on a hub those of every member. Jobs are kept off them by name, and so not off a node that joins after their admission.',
    ),
  flavor: z
    .string()
    .min(1)
    .max(253)
    .optional()
    .describe('In place of `nodeSelector`: the flavor that `requests` is of.'),
  requests: z
    .record(z.string(), amount)
    .meta({ minProperties: 1, maxProperties: 16 })
    .optional()
    .describe(
      'Such as `nvidia.com/gpu: 16`. It gets the whole nodes that are clear soonest and have this much, and keeps them over restarts. A team gets another for each that is cordoned or fails.',
    ),
  for: z
    .array(z.string().min(1).max(253))
    .max(MOST_LEAVES)
    .optional()
    .describe(
      'The quota leaves whose jobs may use the nodes, before and during its time, as `LEAF` or `TREE=LEAF`. Whoever may submit to such a leaf may use them. It raises no quota. With none it is for maintenance, and no job may.',
    ),
});

export const bookingProblemSchema = oneOf('What is wrong with it', [
  'OtherQueue',
  'UnknownFlavor',
  'NoNodes',
  'UnknownLeaf',
  'Overbooked',
  'WorkInTheWay',
]);

const bookingStatusSchema = z.object({
  phase: oneOf('Where it is in its time', ['Upcoming', 'InForce', 'Ended']),
  nodes: z.int().optional().describe('How many it has.'),
  chosenNodes: z
    .array(z.object({ cluster: z.string().optional(), name: z.string() }))
    .optional()
    .describe('Those that it has for `requests`.'),
  inTheWay: z
    .int()
    .optional()
    .describe('How many jobs that it is not for may be on them at its start.'),
  jobsInTheWay: z
    .array(
      z.object({
        kind: z.string().optional().describe('Absent for a wrapper.'),
        namespace: z.string(),
        name: z.string(),
        endsBy: z
          .string()
          .optional()
          .describe('Absent with no time limit of a week or less.'),
      }),
    )
    .optional()
    .describe('The 20 of those that end last.'),
  conditions: z
    .array(
      z.object({
        type: z.string(),
        status: z.string(),
        reason: z.string(),
        message: z.string(),
        observedGeneration: z.int().optional(),
        lastTransitionTime: z.string(),
      }),
    )
    .optional()
    .describe(
      '`Ready` is true with the reason Clear. Otherwise the reason is its first problem: OtherQueue, UnknownFlavor, NoNodes, UnknownLeaf, Overbooked or WorkInTheWay. It still keeps jobs off the nodes that it has.',
    ),
});

export type BookingStatus = z.infer<typeof bookingStatusSchema>;

/** Nodes, or an amount of a flavor, that are set aside for a time. */
export interface Booking extends KubeObject {
  spec: z.infer<typeof bookingSpecSchema>;
  status?: BookingStatus;
}

const RULES = {
  'has(self.nodeSelector) != has(self.flavor)':
    'it takes exactly one of nodeSelector and flavor',
  'has(self.flavor) == has(self.requests)': 'flavor and requests go together',
  'self.end > self.start': 'end must be after start',
};

export const BOOKING_CRD: CrdDefinition = {
  type: BOOKINGS,
  statusSubresource: true,
  schema: z
    .object({
      spec: bookingSpecSchema.meta({
        'x-kubernetes-validations': Object.entries(RULES).map(
          ([rule, message]) => ({ rule, message }),
        ),
      }),
      status: bookingStatusSchema.optional(),
    })
    .meta({
      description:
        'Nodes that are set aside for a time. It binds only the jobs that the queue admits. The role mcad-admin may write one. Every signed-in user sees its name, times and leaves in `kubectl mcad bookings`.',
    }),
  columns: [
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Start', type: 'string', jsonPath: '.spec.start' },
    { name: 'End', type: 'string', jsonPath: '.spec.end' },
    { name: 'Nodes', type: 'integer', jsonPath: '.status.nodes' },
    { name: 'Reason', type: 'string', jsonPath: ofReady('reason') },
    {
      name: 'Message',
      type: 'string',
      jsonPath: ofReady('message'),
      priority: 1,
    },
  ],
};
