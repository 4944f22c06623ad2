// A cluster that a hub sends work to, and what the hub says of it.
import { z } from 'zod';
import { oneOf } from '../appwrapper/api';
import { clusterType, type CrdDefinition, type KubeObject } from '../kube';
import { capacitySummarySchema } from '../placement/capacitySchema';

export const MEMBER_CLUSTERS = clusterType(
  'mcad.dev/v1alpha1',
  'MemberCluster',
  'memberclusters',
);

/** The key of a member's Secret that holds its credentials. */
export const MEMBER_KUBECONFIG_KEY = 'kubeconfig';
/**
 * Annotation that you set on a MemberCluster: requeues the jobs of a member that is unreachable or has
 * no controller, as `clusters evacuate` does. The hub removes it when the member returns.
 */
export const MOVE_ANNOTATION = 'mcad.dev/move';
/** Annotation that mcad sets on a MemberCluster: the UID of kube-system of each hub that has had it, by which a restored hub knows its copies. */
export const HUBS_ANNOTATION = 'mcad.dev/hubs';
/** Annotation that you set on a v1beta2 wrapper: on a hub, the members that it may run on, such as `east,west`. */
export const CLUSTERS_ANNOTATION = 'mcad.dev/clusters';
/** Finalizer that mcad sets on a wrapper: on a hub, keeps it until its copy is gone, and a MemberCluster until its jobs are. */
export const HUB_FINALIZER = 'mcad.dev/copies';

/** What marks a wrapper on a member as a hub's copy. */
export const COPY_LABELS = {
  /** Label that mcad sets on a hub's copy: the UID of the hub's namespace kube-system. */
  hub: 'mcad.dev/hub',
  /** Label that mcad sets on a hub's copy: the UID of the wrapper on the hub. */
  original: 'mcad.dev/hub-wrapper-uid',
  /** Label that mcad sets on a hub's copy: the `id` of that wrapper's placement. */
  placement: 'mcad.dev/placement',
} as const;

const dnsName = (most: number) => z.string().min(1).max(most);

const specSchema = z.object({
  kubeconfigSecret: dnsName(253)
    .regex(/^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/)
    .describe(
      "The name of a Secret in the controller's namespace. Its key `kubeconfig` holds the credentials. It needs a current context, and an https server with no user in its URL. Of an OIDC user, only the id-token is used.",
    ),
  namespaces: z
    .array(dnsName(63).regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/))
    .min(1)
    .optional()
    .describe('The only namespaces that copies may go to. Without it, all.'),
  cordoned: z
    .boolean()
    .optional()
    .describe('It gets no new work. What it has runs on.'),
  order: z
    .int32()
    .optional()
    .describe(
      'Lower goes first with --placement=ordered, and else breaks ties. 0 by default.',
    ),
});

const healthFields = {
  state: oneOf('Whether the hub can use it', [
    'Ready',
    'Connecting',
    'Unreachable',
    'NoController',
    'Invalid',
  ]),
  unreachableSince: z
    .string()
    .optional()
    .describe(
      'Since when the hub has not seen what goes on there. --move-after counts from here. A member that hangs is noticed after --member-timeout and 2 s more.',
    ),
  wrappers: z
    .int()
    .describe("How many of the hub's wrappers are at work there."),
  queueStatusUid: z
    .string()
    .optional()
    .describe('By this, any user of the member can tell that it is this one.'),
};

const statusSchema = z.object({
  ...healthFields,
  message: z.string().optional().describe('Why it is not ready.'),
  clusterId: z
    .string()
    .optional()
    .describe('The UID of its namespace kube-system.'),
  ...capacitySummarySchema.omit({ shapes: true }).partial().shape,
  conditions: z
    .array(
      z.object({
        type: z.string(),
        status: z.string(),
        reason: z.string().optional(),
        lastTransitionTime: z.string().optional(),
      }),
    )
    .optional()
    .describe('`Ready`, for `kubectl wait`.'),
});

export const memberSummarySchema = z.object({
  name: z.string(),
  labels: z.record(z.string(), z.string()).optional(),
  ...healthFields,
  cordoned: z.boolean().optional().describe('Also while it is being removed.'),
  limitsNamespaces: z
    .boolean()
    .optional()
    .describe('It takes the work of only some namespaces.'),
  room: capacitySummarySchema.optional().describe('While the hub can see it.'),
});

/** What an operator says of a member. */
type MemberClusterSpec = z.infer<typeof specSchema>;
/** What the hub says of a member. It never holds a credential. */
export type MemberClusterStatus = z.infer<typeof statusSchema>;
/** What `QueueStatus` tells every signed-in user of a member. */
export type MemberSummary = z.infer<typeof memberSummarySchema>;
/** `Invalid` stands for a fault in the Secret, in the account's rights, or in which cluster it is. */
export type MemberState = MemberClusterStatus['state'];

/** A cluster that a hub sends work to. */
export interface MemberCluster extends KubeObject {
  spec: MemberClusterSpec;
  status?: MemberClusterStatus;
}

export const MEMBER_CLUSTER_CRD: CrdDefinition = {
  type: MEMBER_CLUSTERS,
  statusSubresource: true,
  schema: z.object({ spec: specSchema, status: statusSchema.optional() }).meta({
    description:
      'A cluster that runs wrappers for this one, whose controller has --dispatcher.',
  }),
  columns: [
    { name: 'State', type: 'string', jsonPath: '.status.state' },
    { name: 'Cordoned', type: 'boolean', jsonPath: '.spec.cordoned' },
    { name: 'Wrappers', type: 'integer', jsonPath: '.status.wrappers' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    { name: 'Message', type: 'string', jsonPath: '.status.message' },
  ],
};

/** Annotation that mcad sets on its own installation: on the admission policy, what a wrapper may hold, as `GROUP/PLURAL,…`. */
export const ALLOWED_RESOURCES_ANNOTATION = 'mcad.dev/allowed-resources';
