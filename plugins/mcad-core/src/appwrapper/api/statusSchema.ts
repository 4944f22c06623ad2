// The union of every status that a controller of this API has stored.
import { z } from 'zod';
import { wrapperRecordSchema } from './recordSchema';
import { componentPodSetSchema } from './specSchema';

// Go clients write null for a time that is not set.
const time = z.string().nullable();

// Types repeat and reasons hold dots and spaces, so this is a plain list with no patterns.
const conditionSchema = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
  observedGeneration: z.int().optional(),
  lastTransitionTime: time.optional(),
  lastProbeTime: time.optional(),
  lastUpdateMicroTime: time.optional(),
  lastTransitionMicroTime: time.optional(),
});

const v1beta1Fields = {
  state: z.string(),
  queuejobstate: z.string(),
  message: z.string(),
  canrun: z.boolean(),
  isdispatched: z.boolean(),
  pending: z.int32(),
  running: z.int32(),
  Succeeded: z.int32(),
  failed: z.int32(),
  template: z.int32(),
  systempriority: z.number(),
  controllerfirsttimestamp: time,
  controllerfirstdispatchtimestamp: time,
  pendingpodconditions: z.array(
    z.object({ podname: z.string(), conditions: z.array(conditionSchema) }),
  ),
  totalcpu: z.number(),
  totalmemory: z.number(),
  totalgpu: z.number(),
  requeueingTimeInSeconds: z.int(),
  numberOfRequeueings: z.int(),
  sender: z.string(),
  filterignore: z.boolean(),
  local: z.boolean(),
};

const mcadV2Fields = {
  step: z.string(),
  restarts: z.int32(),
  dispatchTimestamp: time,
  requeueTimestamp: time,
  transitionCount: z.int32(),
  transitions: z.array(
    z
      .object({
        time,
        state: z.string(),
        step: z.string(),
        reason: z.string(),
        controller: z.string(),
      })
      .partial(),
  ),
};

const v1beta2Fields = {
  phase: z.string(),
  resettingCount: z.int32(),
  componentStatus: z.array(
    z
      .object({
        name: z.string(),
        kind: z.string(),
        apiVersion: z.string(),
        podSets: z.array(componentPodSetSchema),
        conditions: z.array(conditionSchema),
      })
      .partial(),
  ),
};

export const wrapperStatusSchema = z
  .object({
    mcad: wrapperRecordSchema,
    conditions: z.array(conditionSchema),
    ...v1beta1Fields,
    ...mcadV2Fields,
    ...v1beta2Fields,
  })
  .partial();

export type AppWrapperStatus = z.infer<typeof wrapperStatusSchema>;
export type WrapperCondition = z.infer<typeof conditionSchema>;
