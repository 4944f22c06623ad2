import { z } from 'zod';
import {
  countOrPercentage,
  duration,
  keyedBy,
  nodeSelectorSchema,
  time,
  withRules,
} from './schemaParts';

/** @limit Waves of a canary. */
const MOST_WAVES = 10;
/** @limit Prometheus queries of a canary. */
const MOST_QUERIES = 10;

const waveFields = z.object({
  replicas: countOrPercentage(1, { inList: true }).describe(
    'How many of the selected nodes have the new template, earlier waves included. A percentage is of those that are ready, rounded up.',
  ),
  nodeSelector: nodeSelectorSchema
    .optional()
    .describe("Narrows the canary's nodeSelector for this wave."),
  duration: duration()
    .optional()
    .describe("The healthy time before the next. The canary's if unset."),
  manual: z
    .boolean()
    .optional()
    .describe(
      'The wave lasts until `kubectl mcad canary advance`, in place of a duration.',
    ),
});

const waveSchema = withRules(waveFields, {
  field: 'duration',
  message: 'must not be set when manual is true',
  cel: '!has(self.manual) || !self.manual || !has(self.duration)',
  holds: wave => !wave.manual || wave.duration === undefined,
});

/** The steps of a canary. */
export const wavesSchema = z.array(waveSchema).min(1).max(MOST_WAVES);

const action = z
  .enum(['Pause', 'Fail'])
  .default('Fail')
  .describe(
    'What happens to the canary when this verdict trips. After promotion, either stops the update.',
  );

const enabled = z.boolean().optional().describe('False turns it off.');

const queryFields = z.object({
  name: z
    .string()
    .max(63)
    .regex(/^[a-z0-9][-a-z0-9]*$/, 'must be lower-case letters, digits or -')
    .describe('Names it in messages.'),
  query: z
    .string()
    .min(1)
    .max(4096)
    .describe(
      "PromQL for a scalar or an instant vector. $updatedNodes becomes a regular expression of the updated nodes' names.",
    ),
  max: z.number().optional().describe('A value above this is bad.'),
  min: z.number().optional().describe('A value below this is bad.'),
  interval: duration('>')
    .default('30s')
    .describe('The time between queries, at least 1s.'),
  consecutive: z
    .int32()
    .min(1)
    .max(100)
    .default(2)
    .describe('How many bad answers in a row trip it.'),
  action,
});

const querySchema = withRules(queryFields, {
  message: 'needs max, min or both',
  cel: 'has(self.max) || has(self.min)',
  holds: ({ max, min }) => (max ?? min) !== undefined,
});

/** What a canary is judged by, beside its own pods. */
export const verdictsSchema = z.object({
  nodeHealth: z
    .object({
      enabled,
      grace: duration().default('1m').describe('How long trouble may last.'),
      ignoreConditions: z
        .array(z.string().max(316))
        .max(64)
        .optional()
        .describe('Types of node condition that are harmless.'),
      action,
    })
    .optional()
    .describe(
      'Trips when an updated node gains a problem condition. If unset, only Ready is checked; with {}, every condition is. A type that ends in Ready or Healthy is a problem when it is not True, and any other when it is. It waits instead if two or more other nodes got the same problem, at half the rate or more.',
    ),
  resources: z
    .object({
      enabled,
      grace: duration()
        .default('2m')
        .describe('How long they may be missing under a ready pod.'),
      action,
    })
    .optional()
    .describe(
      'Trips when an updated node offers less of an extended resource, such as GPUs. On by default. Once it is named, each wave lasts at least one grace. A node that does not recover stays in status.damagedNodes, and later canaries there are held to what it offered before.',
    ),
  jobFailures: z
    .object({
      minCases: z
        .int32()
        .min(1)
        .default(5)
        .describe('The least number of jobs to end on updated nodes.'),
      action,
    })
    .optional()
    .describe(
      "Trips when, within one wave, jobs' odds of failing on updated nodes are more than twice those on the others, and a sequential test rules out chance. If jobs fail independently at one rate, it blames at most 1% of good canaries. With too few jobs, or no other nodes, it passes.",
    ),
  prometheus: z
    .array(querySchema)
    .max(MOST_QUERIES)
    .meta(keyedBy('name'))
    .optional()
    .describe(
      'Queries of the Prometheus in --prometheus-url, for a namespace in --privileged-rollout-namespaces. An answer is bad if any series is. The verdict waits if either flag is missing, and on no data, NaN, infinity, an error, a redirect, or an answer that is partial or later than 10 s.',
    ),
});
/** A canary's verdicts, with their defaults. */
export type VerdictRules = z.output<typeof verdictsSchema>;

const tally = z.object({ failed: z.int32(), succeeded: z.int32() });

/** What the verdicts found, in the status of the canary's replica set. */
export const evidenceSchema = z.object({
  revision: z.int(),
  wave: z.int32(),
  since: time.optional().describe("When all of the wave's pods were ready."),
  pardons: z
    .int32()
    .optional()
    .describe('Stops lifted since their nodes recovered.'),
  judgedSince: time.optional().describe('No earlier trouble is timed.'),
  verdicts: z
    .array(
      z.object({
        name: z.string(),
        state: z.enum(['Passing', 'Waiting', 'Tripped']),
        message: z.string(),
      }),
    )
    .describe('The result of each verdict.'),
  overruled: z
    .array(z.string())
    .optional()
    .describe('The verdicts that had tripped when a person resumed.'),
  suspects: z
    .array(
      z.object({
        verdict: z.string(),
        node: z.string(),
        trouble: z.string(),
        since: time,
      }),
    )
    .optional()
    .describe('The updated nodes that have been in trouble longest.'),
  jobs: z
    .object({
      updated: tally.describe('On updated nodes.'),
      others: tally.describe('On the other nodes.'),
      countedAt: time,
      counted: z.string().describe('Digests of the latest jobs counted.'),
      floor: time.optional().describe('No earlier end is counted any more.'),
    })
    .optional()
    .describe('The jobs that started and ended in this wave.'),
  baselines: z
    .array(
      z.object({
        resources: z.record(z.string(), z.string()),
        problems: z.array(z.string()),
        nodes: z.string().describe('Digests of their names.'),
      }),
    )
    .optional()
    .describe('What the nodes were like before their update.'),
});
/** What a canary's verdicts found. It outlasts the roll-back. */
export type CanaryEvidence = z.output<typeof evidenceSchema>;
