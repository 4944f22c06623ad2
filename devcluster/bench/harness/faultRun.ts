import { underFaults } from '../../e2e/faults/__fixtures__/underFaults';
import { printTable, reportProblems, setting } from './benchmark';

export const SEED = setting('SEED', 1);

/** Plays a story under faults, and prints what happened and what the checker found. */
export async function faultRun(cluster, story, disasters: string[]) {
  const started = performance.now();
  const seconds = () => Math.round((performance.now() - started) / 1000);
  const log = line =>
    console.log(`${String(seconds()).padStart(4)} s  ${line}`);
  await story.setUp();
  const { problems, changes, faults } = await underFaults(cluster, story, {
    seed: SEED,
    disasters,
    log,
  });
  await story.stop();
  printTable([['Fault', 'Times'], ...Object.entries(faults).sort()]);
  console.log(
    `Seed ${SEED}: the checker read ${changes} changes, after ${seconds()} s`,
  );
  reportProblems(problems);
}
