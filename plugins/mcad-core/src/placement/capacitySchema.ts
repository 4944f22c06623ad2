import { z } from 'zod';

const amounts = z.record(z.string(), z.string());
const taints = z
  .array(z.string())
  .describe('As `key=value:Effect`. Only pods that tolerate them all get in.');

const poolFields = {
  capacity: amounts.describe('The sum of what the nodes can allocate.'),
  used: amounts.describe(
    'What live pods request, and what is held for agents and for admitted pods that have no node yet.',
  ),
};

/** What some nodes have and what is free on them, with no node's name. */
export const capacitySummarySchema = z.object({
  ...poolFields,
  nodes: z
    .object({
      open: z.int(),
      tainted: z.int(),
      cordoned: z.int(),
      notReady: z.int(),
    })
    .describe(
      'How many there are. `capacity` and `used` cover the open ones: ready, uncordoned and untainted.',
    ),
  taintedPools: z
    .array(z.object({ taints, nodes: z.int(), ...poolFields }))
    .describe('The same figures for each set of taints.'),
  shapes: z
    .array(
      z.object({
        allocatable: amounts.describe('Of the smallest node of this shape.'),
        agents: amounts
          .optional()
          .describe('The least that agents keep on one.'),
        taints,
        nodes: z.int(),
        free: amounts,
        mostFree: amounts.describe('The most of each that one node has free.'),
      }),
    )
    .describe('Ready, uncordoned nodes by size: the 50 commonest shapes.'),
});
