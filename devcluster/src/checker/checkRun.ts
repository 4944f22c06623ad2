import assert from 'node:assert';
import type { DevCluster } from '../cluster/DevCluster';
import { runsOnce, startsAfresh } from './attempts';
import { createdOnce } from './createdOnce';
import { everyWrapperEnds, noOrphans } from './finalState';
import { readHistory } from './history';
import { nothingForeignDeleted } from './nothingForeignDeleted';
import { nothingRunningDeleted } from './nothingRunningDeleted';
import type { Invariant, Violation } from './Invariant';
import { WithinBudget } from './withinBudget';
import { WithinLimits } from './withinLimits';
import { World } from './World';

/** What the checker read, and what it found. */
export interface RunFindings {
  changes: number;
  violations: Violation[];
}

/**
 * Replays all that a cluster has stored, and names each broken promise. The run must have come to
 * rest. `more` are rules of the caller's own.
 */
export async function checkRun(
  cluster: DevCluster,
  ...more: Invariant[]
): Promise<RunFindings> {
  const { storage, etcdUrl } = cluster.controlPlane;
  assert(
    storage.history,
    'The checker needs a cluster with storage: { history: true }',
  );
  const audit = await cluster.audit();
  const rules: Invariant[] = [
    createdOnce(),
    runsOnce(),
    startsAfresh,
    new WithinLimits(),
    nothingForeignDeleted(audit),
    nothingRunningDeleted(audit),
    noOrphans,
    everyWrapperEnds,
    new WithinBudget(),
    ...more,
  ];
  const world = new World();
  const violations: Violation[] = [];
  let changes = 0;
  for await (const change of readHistory(etcdUrl)) {
    changes += 1;
    world.apply(change);
    const found = rules.flatMap(rule => rule.onChange?.(change, world) ?? []);
    violations.push(
      ...found.map(each => ({ ...each, revision: change.revision })),
    );
  }
  violations.push(...rules.flatMap(rule => rule.atEnd?.(world) ?? []));
  return { changes, violations };
}
