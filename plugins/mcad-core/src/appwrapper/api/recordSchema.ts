// `status.mcad`: the one lifecycle behind every dialect. Its words are plain strings in the
// CRD, so that a status stays writable when a later release adds one.
import { z } from 'zod';
import { preemptionSchema } from './preemptionSchema';
import { priorityFields } from './prioritySchema';
import { arrayFields, PREREQUISITE_REASONS } from './arraySchema';
import { assignmentSchema } from './assignmentSchema';
import { dataOnSchema, keptClaimSchema } from './claimSchema';
import { devicesSchema } from './devicesSchema';
import { elasticSchema } from './elasticSchema';
import { checkpointedAtSchema, noticeSchema } from './noticeSchema';
import { oneOf } from '../../kube/oneOf';
import { recordedItemSchema } from './itemSchema';
import {
  memberWaitSchema,
  placementSchema,
  refusalSchema,
} from './placementSchema';
import { backfillSchema, reservationFields } from './reservationSchema';
import { runtimesSchema } from './runtimeSchema';
import { startFields } from './startSchema';
import { failuresSchema, troubleSchema } from './troubleSchema';
import { traceSchema } from './traceSchema';

export { oneOf };

const shortfallSchema = z.object({
  resource: z.string(),
  needed: z.string(),
  available: z.string(),
});

export const waitingReasonSchema = oneOf('Why the wrapper waits', [
  'InsufficientResources',
  'Fragmentation',
  'NoEligibleNode',
  'NeverFits',
  'ClaimUnresolved',
  'RuntimeUnresolved',
  'GroupIncomplete',
  'ResourceQuota',
  'QuotaExceeded',
  'BudgetSpent',
  'NoQuotaLeaf',
  'QuotaTreeBroken',
  'Preempting',
  'Defragmenting',
  'Moving',
  'GuaranteedRunTime',
  'Reserved',
  'BehindReservation',
  'ReservationLapsed',
  'Booked',
  'RetryPause',
  'Unschedulable',
  'WouldNotStart',
  'DidNotStart',
  'Suspended',
  'PolicyMissing',
  'PredatesPolicy',
  'NoMember',
  ...PREREQUISITE_REASONS,
]);

const waitingSchema = z.object({
  reason: waitingReasonSchema,
  message: z.string(),
  shortfalls: z
    .array(shortfallSchema)
    .optional()
    .describe(
      'The figures when this cause began. QueueStatus has current ones.',
    ),
  quota: z
    .string()
    .optional()
    .describe('The ResourceQuota, or the node of `tree`, that is in the way.'),
  tree: z.string().optional().describe('The quota tree that is in the way.'),
  flavor: z
    .string()
    .optional()
    .describe('The flavor that the figures are about.'),
  topology: z
    .string()
    .optional()
    .describe(
      'The node label whose value its pods must share. The figures are those of the best value.',
    ),
  ruledOut: z
    .record(z.string(), z.int())
    .optional()
    .describe('How many nodes each cause rules out.'),
  after: z
    .array(z.string())
    .optional()
    .describe('The names in mcad.dev/after that the reason is about.'),
  heldBy: z
    .array(z.string())
    .optional()
    .describe('Stands for each roll-out that holds some of those nodes.'),
  members: z
    .array(memberWaitSchema)
    .optional()
    .describe('On a hub, the reason for each member.'),
  member: z.string().optional().describe('On a hub, where it would not start.'),
  ...reservationFields,
});

const endingSchema = z.object({
  result: oneOf('Where the attempt leads', ['Succeeded', 'Failed', 'Requeued']),
  reason: oneOf('Why it ended', [
    'ItemsCompleted',
    'PodsFinished',
    'InvalidItem',
    'ItemRefused',
    'ItemFailed',
    'TasksFailed',
    'ItemDeleted',
    'OutcomeUnknown',
    'Suspended',
    'Requested',
    'Unschedulable',
    'ResourceQuota',
    'Preempted',
    'TooFewPods',
    'PodsFailed',
    'PodsLost',
    'PodsNotStarted',
    'NodeUnhealthy',
    'JobStalled',
    'TimeLimit',
    'GapEnded',
    'TakenOver',
    'Restored',
    'TurnedDown',
    'MemberLost',
    'CopyDeleted',
  ]),
  message: z.string(),
});

const setbackSchema = z.object({
  reason: waitingReasonSchema,
  message: z.string(),
  time: z.string(),
  count: z.int(),
  generation: z.int().optional(),
  clusterDigest: z
    .string()
    .optional()
    .describe('Stands for the state of the cluster at that moment.'),
});

const attemptSchema = z.object({
  number: z.int().optional(),
  failures: failuresSchema,
  trouble: troubleSchema,
  member: z.string().optional().describe('On a hub, the member that ran it.'),
  copyUid: z
    .string()
    .optional()
    .describe('The copy there, which has its logs.'),
  admittedAt: z.string().optional(),
  checkpointedAt: checkpointedAtSchema,
  endedAt: z.string(),
  reason: endingSchema.shape.reason,
  message: z.string(),
});

const optionalTime = (what: string) => z.string().optional().describe(what);

export const wrapperRecordSchema = z.object({
  phase: oneOf('Where the wrapper is in its life', [
    'Queued',
    'Creating',
    'Running',
    'Resetting',
    'Kept',
    'Removing',
    'Expanded',
    'Finished',
  ]),
  waiting: waitingSchema
    .optional()
    .describe(
      'Why it has not started. This is rewritten only when the cause changes. It keeps BehindReservation while a reservation is ahead, and a lack of capacity when a quota fills too.',
    ),
  checked: z
    .object({ policySince: z.string(), items: z.string() })
    .optional()
    .describe('The digest of the items that an admission policy has passed.'),
  trace: traceSchema.optional(),
  attempts: z.int().optional().describe('How often it has been admitted.'),
  queuedAt: z
    .string()
    .optional()
    .describe('When it last came back to the queue.'),
  admittedAt: z.string().optional().describe('When this attempt was admitted.'),
  startedAt: optionalTime('When the clocks of this attempt started.'),
  shortSince: optionalTime('Since when it has had too few pods, after enough.'),
  failingSince: optionalTime('Since when it has had a failed pod.'),
  stuckSince: optionalTime('Since when a pod set has been unable to start.'),
  doneSince: optionalTime(
    'Since when only pods of jobs that have ended are left.',
  ),
  stage: z
    .object({ pods: z.int(), since: z.string() })
    .optional()
    .describe('Where pods start in stages: how many have come due, and when.'),
  cutShort: z
    .array(
      z.object({ pod: z.string(), place: z.string(), createdAt: z.string() }),
    )
    .optional()
    .describe(
      'Pods that were interrupted, exited with 0, and have not been replaced.',
    ),
  removingSince: optionalTime(
    'Since when its items have been on their way out.',
  ),
  finishedAt: z.string().optional().describe('When it finished.'),
  retries: z.int().optional().describe('How many retries it has used.'),
  ranSeconds: z
    .number()
    .optional()
    .describe('What earlier attempts have used of its run-time limit.'),
  earlierAttempts: z
    .array(attemptSchema)
    .optional()
    .describe(
      'The latest ten that were followed by another try, earliest first.',
    ),
  inherited: oneOf('The controller that started this attempt', [
    'MCADv1',
    'MCADv2',
    'AppWrapper',
  ]).optional(),
  retryAt: z
    .string()
    .optional()
    .describe('When the pause after a failed attempt ends.'),
  quota: z
    .record(z.string(), z.string())
    .optional()
    .describe('For each quota tree, the leaf that this attempt is charged to.'),
  ...priorityFields,
  assignment: assignmentSchema.optional(),
  elastic: elasticSchema.optional(),
  devices: devicesSchema.optional(),
  runtimes: runtimesSchema.optional(),
  backfill: backfillSchema
    .optional()
    .describe(
      'The conditions on which it started ahead of a reservation or a booking.',
    ),
  timeLimitSeconds: z
    .number()
    .optional()
    .describe('The run-time limit that it was admitted with.'),
  preemptionCount: z.int().optional().describe('How often it was preempted.'),
  preemptions: z
    .array(preemptionSchema)
    .optional()
    .describe('The latest ten times that it was preempted, earliest first.'),
  notice: noticeSchema,
  checkpointedAt: checkpointedAtSchema,
  items: z
    .array(recordedItemSchema)
    .optional()
    .describe('The objects of this attempt, recorded before they are created.'),
  claims: z
    .array(keptClaimSchema)
    .optional()
    .describe('The PersistentVolumeClaims that it owns, and that go with it.'),
  dataOn: dataOnSchema
    .optional()
    .describe('On a hub, the member on which an earlier attempt left data.'),
  obstacle: z
    .string()
    .optional()
    .describe(
      'What keeps the next item from being created, or a pod from working.',
    ),
  placed: z
    .boolean()
    .optional()
    .describe('Every pod of this attempt has had a node.'),
  ready: z
    .boolean()
    .optional()
    .describe('This attempt has had enough pods running.'),
  disruption: z
    .string()
    .optional()
    .describe('How the cluster took a pod that has not been replaced yet.'),
  failures: failuresSchema,
  trouble: troubleSchema,
  ending: endingSchema.optional().describe('How this attempt ended.'),
  setback: setbackSchema
    .optional()
    .describe('Why the cluster last turned down what the queue had admitted.'),
  ...startFields,
  ...arrayFields,
  placement: placementSchema
    .optional()
    .describe('On a hub, where this attempt runs. It precedes the copy.'),
  refusals: z
    .array(refusalSchema)
    .optional()
    .describe('The members that have lately been unable to start it.'),
  itemsDigest: z
    .string()
    .optional()
    .describe('Stands for the items that could not be created.'),
  provenItems: z
    .string()
    .optional()
    .describe('Stands for the items that it has been deployed with.'),
  requeueSeen: z
    .string()
    .optional()
    .describe('The last value of mcad.dev/requeue that was acted on.'),
  warnings: z
    .array(z.string())
    .optional()
    .describe('Settings that are doubtful.'),
});

export type WrapperRecord = z.infer<typeof wrapperRecordSchema>;
export type RecordedItem = z.infer<typeof recordedItemSchema>;
export type Waiting = z.infer<typeof waitingSchema>;
export type Shortfall = z.infer<typeof shortfallSchema>;
export type Ending = z.infer<typeof endingSchema>;
export type Preemption = z.infer<typeof preemptionSchema>;
export type EarlierAttempt = z.infer<typeof attemptSchema>;
export type Setback = z.infer<typeof setbackSchema>;
export type MemberWait = z.infer<typeof memberWaitSchema>;
export type MemberPlacement = z.infer<typeof placementSchema>;
export type Refusal = z.infer<typeof refusalSchema>;
