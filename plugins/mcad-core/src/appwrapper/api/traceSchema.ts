// `status.mcad.trace`: who submitted a wrapper and who has steered it. No user can write it.
import { z } from 'zod';
import { oneOf } from '../../kube/oneOf';

/** Annotation that mcad sets on a wrapper: the Kubernetes user who ran `submit`. The admission policy refuses any name but the creator's own, except from someone who may impersonate every user, as a backup tool may. It cannot change. Without it the submitter is unknown. */
export const SUBMITTER_ANNOTATION = 'mcad.dev/submitter';
/** Annotation that mcad sets on a wrapper: a line for each of its latest holds, releases, changes of priority and requeues. The admission policy lets you add a line in your own name, and keeps a line from being removed until the controller has copied it to `status.mcad.trace`. */
export const TRACE_ANNOTATION = 'mcad.dev/trace';

export const TRACE_LIMITS = {
  /** Entries of a wrapper's trace. Beyond that, the repeated actions of whoever has the most are counted and not listed. */
  entries: 50,
  /** Actions on one wrapper that the controller has yet to record. */
  lines: 50,
} as const;

const traceEntrySchema = z.object({
  time: z.string().describe("When, by its writer's clock."),
  action: oneOf('What was done', ['hold', 'release', 'priority', 'requeue']),
  priority: z.int().optional().describe('The priority that was asked for.'),
  user: z
    .string()
    .optional()
    .describe(
      'The Kubernetes user, as the admission policy checked it. Absent for a change made with another tool, whose time is when the controller saw it.',
    ),
  onBehalfOf: z
    .string()
    .optional()
    .describe(
      "Whom that user says it acted for, as the portal's account names a Backstage user.",
    ),
  earlier: z
    .int()
    .optional()
    .describe('How many earlier such actions are no longer listed.'),
});
/** One hold, release, change of priority or requeue. */
export type TraceEntry = z.infer<typeof traceEntrySchema>;

export const traceSchema = z
  .object({
    submitter: z
      .string()
      .optional()
      .describe('The Kubernetes user who submitted it, if that was checked.'),
    entries: z.array(traceEntrySchema).optional().describe('Earliest first.'),
    lastLine: z
      .string()
      .optional()
      .describe('The last line of `mcad.dev/trace` that has been recorded.'),
    held: z.boolean().optional().describe('Whether it was last seen on hold.'),
    priority: z.int().optional().describe('The priority last seen.'),
    requeue: z
      .string()
      .optional()
      .describe('The `mcad.dev/requeue` last seen.'),
  })
  .describe('Who submitted it, and who has steered it.');
export type Trace = z.infer<typeof traceSchema>;
