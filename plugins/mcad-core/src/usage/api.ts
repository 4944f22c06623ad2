// UsageRecord: what was used on one day. Its totals and the time that they reach change in one
// write, so no second is counted twice.
import { z } from 'zod';
import { clusterType, type CrdDefinition, type KubeObject } from '../kube';

export const USAGE_RECORDS = clusterType(
  'mcad.dev/v1alpha1',
  'UsageRecord',
  'usagerecords',
);

/** Label that mcad sets on a UsageRecord: it is too old to bear on fair share or a budget, so the controller no longer watches it. */
export const USAGE_ARCHIVED_LABEL = 'mcad.dev/archived';

/** @limit Days for which usage is kept. */
export const USAGE_KEPT_DAYS = 400;

const specSchema = z.object({
  until: z
    .string()
    .meta({ format: 'date-time' })
    .describe('All use from the start of the day until then is in `rows`.'),
  resources: z
    .array(z.string())
    .describe(
      'What the figures of each list in a row stand for, in order: `cpu` in cores, `memory` in GiB, and each extended resource, such as a GPU.',
    ),
  rows: z
    .array(z.string())
    .describe(
      'Each is `TREE=LEAF,…|NAMESPACE|FLAVOR|USED|PREEMPTED|FAILED|WAITS|RUNNING`, with names URL-encoded. `USED` lists resource-seconds. `PREEMPTED` and `FAILED` list those of the pods that ended on this day without success, because they or their attempt were preempted or failed: all since their start, or since the latest checkpoint that was reported. `WAITS` is the number of admissions, the sum of their waits in seconds, and the longest. `RUNNING` lists what pods held at `until`. A figure that is left out is 0.',
    ),
});

export interface UsageRecord extends KubeObject {
  spec: z.infer<typeof specSchema>;
}

export const USAGE_RECORD_CRD: CrdDefinition = {
  type: USAGE_RECORDS,
  statusSubresource: false,
  schema: z.object({ spec: specSchema }).meta({
    description: `What pods used on one day, by quota leaf, namespace and flavor. It is named for the day in UTC, as 2026-03-31, is deleted after ${USAGE_KEPT_DAYS} days, and outlives an uninstall. Reading it takes the role mcad-usage-reader, since it names namespaces. A pod counts with its requests and devices, from its startTime until its containers have ended or it is gone. It counts if it is a queued job's, or in a namespace with the label mcad.dev/managed. A hub counts the jobs that it sent to its members, under its own leaves, and each member counts them too. A pod that goes while a watch is broken counts until its job was stopped. The controller writes within 10 s of a pod's start or end, and every 15 minutes while pods run. A pod that is deleted while no controller runs counts until one returns, or for 20 minutes after the last write; one that also started in that time is missed. On a hub, a failover is such a time, and so the hours of a member that is then out of reach are missed until it is back.`,
  }),
  columns: [{ name: 'Until', type: 'string', jsonPath: '.spec.until' }],
};
