import { z } from 'zod';
import {
  namespacedType,
  type CrdDefinition,
  type KubeObject,
  type PodTemplateSpec,
  type PrinterColumn,
} from '../../kube';
import {
  daemonSetSpecSchema,
  replicaSetSpecSchema,
  settingSpecSchema,
} from './specSchemas';
import {
  daemonSetStatusSchema,
  replicaSetStatusSchema,
  settingStatusSchema,
  type RevisionStatus,
  type RolloutSettingStatus,
  type RolloutStatus,
} from './statusSchemas';

type SpecOf<Schema extends z.ZodType> = Omit<z.input<Schema>, 'template'> & {
  template: PodTemplateSpec;
};

/** An agent that runs on every node, and how to update it. */
export interface ExtendedDaemonSet extends KubeObject {
  spec: SpecOf<typeof daemonSetSpecSchema>;
  status?: RolloutStatus;
}

/** One template of an ExtendedDaemonSet, and the owner of its pods. */
export interface ExtendedDaemonSetReplicaSet extends KubeObject {
  spec: SpecOf<typeof replicaSetSpecSchema>;
  status?: RevisionStatus;
}

/** Its short name, within roll-outs. */
export type ReplicaSet = ExtendedDaemonSetReplicaSet;

/** Other resources for an ExtendedDaemonSet's containers on some nodes. */
export interface ExtendedDaemonsetSetting extends KubeObject {
  spec: z.output<typeof settingSpecSchema>;
  status?: RolloutSettingStatus;
}

const API_VERSION = 'datadoghq.com/v1alpha1';

/** Addresses ExtendedDaemonSets. */
export const EXTENDED_DAEMON_SETS = namespacedType(
  API_VERSION,
  'ExtendedDaemonSet',
  'extendeddaemonsets',
);
/** Addresses their replica sets. */
export const ROLLOUT_REPLICA_SETS = namespacedType(
  API_VERSION,
  'ExtendedDaemonSetReplicaSet',
  'extendeddaemonsetreplicasets',
);
/** Addresses their Settings. */
export const ROLLOUT_SETTINGS = namespacedType(
  API_VERSION,
  'ExtendedDaemonsetSetting',
  'extendeddaemonsetsettings',
);

/** @limit Characters in an ExtendedDaemonSet's name, which is the value of a label on its pods. */
export const LONGEST_NAME = 63;

function column(
  type: PrinterColumn['type'],
  name: string,
  jsonPath = `.status.${name}`,
): PrinterColumn {
  return { name, type, jsonPath };
}

const COUNTS = ['desired', 'current', 'ready'].map(n => column('integer', n));
const AVAILABILITY = [
  column('integer', 'available'),
  column(
    'integer',
    'ignored unresponsive nodes',
    '.status.ignoredUnresponsiveNodes',
  ),
];
const AGE = column('date', 'age', '.metadata.creationTimestamp');

/** The three CRDs of roll-outs. */
export const ROLLOUT_CRDS: CrdDefinition[] = [
  {
    type: EXTENDED_DAEMON_SETS,
    shortNames: ['eds'],
    statusSubresource: true,
    schema: z
      .object({
        metadata: z
          .object({ name: z.string().max(LONGEST_NAME).optional() })
          .optional(),
        spec: daemonSetSpecSchema,
        // Helm and Flux take an object without any status for one that is ready.
        status: daemonSetStatusSchema.prefault({ observedGeneration: -1 }),
      })
      .describe(
        'Runs one pod on every node, as a DaemonSet does, and can try each new template on a few nodes first.',
      ),
    columns: [
      ...COUNTS,
      column('integer', 'up-to-date', '.status.upToDate'),
      ...AVAILABILITY,
      column('string', 'status', '.status.state'),
      column('string', 'reason'),
      column('string', 'active rs', '.status.activeReplicaSet'),
      column('string', 'canary rs', '.status.canary.replicaSet'),
      AGE,
    ],
  },
  {
    type: ROLLOUT_REPLICA_SETS,
    shortNames: ['ers'],
    statusSubresource: true,
    schema: z
      .object({
        spec: replicaSetSpecSchema,
        status: replicaSetStatusSchema.optional(),
      })
      .describe(
        'One template of an ExtendedDaemonSet, and the owner of its pods. Only the controller writes it.',
      ),
    columns: [
      column('string', 'status'),
      ...COUNTS,
      ...AVAILABILITY,
      column('string', 'node selector', '.spec.selector'),
      AGE,
    ],
  },
  {
    type: ROLLOUT_SETTINGS,
    statusSubresource: true,
    schema: z
      .object({
        spec: settingSpecSchema,
        status: settingStatusSchema.optional(),
      })
      .describe(
        "Other resources for an ExtendedDaemonSet's containers on some nodes. A change is rolled out as a new revision.",
      ),
    columns: [
      column('string', 'status'),
      column('string', 'node selector', '.spec.nodeSelector'),
      column('string', 'error'),
      AGE,
    ],
  },
];
