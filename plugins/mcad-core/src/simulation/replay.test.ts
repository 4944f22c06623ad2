import fc from 'fast-check';
import { GPU } from '../__fixtures__/queueObjects';
import { flatTree, forestOf } from '../__fixtures__/quotaObjects';
import { simulatedJobs, simulatedNodes } from './objects';
import { replay } from './replay';

const MINUTE = 60_000;
const TEAMS = ['a', 'b', 'c', 'd'];

it('runs every job to its end with quota, preemption and reservations together, and evicts none in a loop', () => {
  const entry = fc.record({
    minutes: fc.integer({ min: 10, max: 90 }),
    submitAt: fc.integer({ min: 0, max: 60 }).map(n => n * MINUTE),
    pods: fc.integer({ min: 1, max: 2 }),
    gpus: fc.integer({ min: 1, max: 8 }),
    priority: fc.integer({ min: 0, max: 5 }),
    team: fc.constantFrom(...TEAMS),
  });
  const nodes = simulatedNodes([
    { name: 'n', count: 8, allocatable: { [GPU]: '8' } },
  ]);
  const forest = forestOf(
    flatTree(64, { a: { gpus: 16, hard: true }, b: 16, c: 16, d: 16 }),
  );
  let preemptions = 0;
  const property = fc.property(
    fc.array(entry, { minLength: 40, maxLength: 40 }),
    entries => {
      const jobs = simulatedJobs(
        entries.map(({ minutes, gpus, team, ...rest }) => ({
          ...{
            name: 'job',
            requests: { [GPU]: gpus },
            labels: { teams: team },
            ...rest,
          },
          ...{ runTime: minutes * MINUTE, timeLimit: 3 * minutes * MINUTE },
        })),
      );

      const outcomes = replay(
        { nodes, jobs, forest },
        { preemption: true, reserveAfter: MINUTE },
      );

      for (const outcome of outcomes) {
        expect(outcome.result).not.toBe('Waiting');
        expect(outcome.preemptions).toBeLessThan(15);
        preemptions += outcome.preemptions;
      }
    },
  );

  fc.assert(property, { seed: 4, numRuns: 64, unbiased: true });

  expect(preemptions).toBeGreaterThan(100);
});
