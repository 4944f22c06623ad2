import { READ_FAULTS, WATCH_FAULTS, WRITE_FAULTS } from './catalogue';
import { FaultPlan } from './FaultPlan';

const PATHS = Array.from({ length: 2000 }, (_, index) => `/jobs/${index}`);

function faultsOn(paths, seed) {
  const plan = new FaultPlan({ seed, writes: 0.2 });
  return new Map(paths.map(path => [path, plan.forWrite('PUT', path)]));
}

it('gives each request the same fault for the same seed, in any order', () => {
  expect(faultsOn(PATHS.toReversed(), 1)).toEqual(faultsOn(PATHS, 1));
  expect(faultsOn(PATHS, 2)).not.toEqual(faultsOn(PATHS, 1));
});

it('draws every fault, for the share that was asked', () => {
  const plan = new FaultPlan({ seed: 1, writes: 0.2, watches: 0.5 });

  for (const _ of PATHS) {
    plan.forWrite('POST', '/jobs');
    plan.forWatch('/jobs');
  }

  expect(Object.keys(plan.drawn).sort()).toEqual(
    ['none', ...Object.keys(WRITE_FAULTS), ...WATCH_FAULTS].sort(),
  );
  expect(plan.drawn.none / PATHS.length).toBeCloseTo(0.8, 1);
});

it('faults its share of reads, and counts them apart', () => {
  const plan = new FaultPlan({ seed: 1, reads: 0.1 });

  const upset = PATHS.filter(path => Object.keys(plan.forRead(path)).length);

  expect(upset.length / PATHS.length).toBeCloseTo(0.1, 1);
  expect(Object.keys(plan.drawn).sort()).toEqual(
    READ_FAULTS.map(fault => `read ${fault}`).sort(),
  );
});
