// What an eviction loses.
import { memoizeByObject } from '../../kube';
import { totalOf } from '../assignment';
import { sizeOf } from '../order/RecentUse';
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';

export type Victims = AdmittedWorkload[];

/** Since when it has done work that an eviction would lose. */
const unsavedSince = ({ checkpointedAt, admittedAt }: AdmittedWorkload) =>
  checkpointedAt ?? admittedAt;

const sizeOfPods = memoizeByObject(({ pods }: AdmittedWorkload) =>
  sizeOf(totalOf(pods)),
);

/** Its size, as fair share counts that, times how long it has run unsaved. */
const workLost = ({ now }: Snapshot, workload: AdmittedWorkload) =>
  Math.round(sizeOfPods(workload) * Math.max(0, now - unsavedSince(workload)));

export const leastImportantFirst =
  (snapshot: Snapshot) => (a: AdmittedWorkload, b: AdmittedWorkload) =>
    a.priority - b.priority ||
    workLost(snapshot, a) - workLost(snapshot, b) ||
    unsavedSince(b) - unsavedSince(a) ||
    b.createdAt - a.createdAt ||
    (a.id < b.id ? 1 : -1);

export const cheaperFirst =
  (snapshot: Snapshot) => (a: Victims, b: Victims) => {
    const difference = (of: (each: AdmittedWorkload) => number) =>
      a.reduce((sum, each) => sum + of(each), 0) -
      b.reduce((sum, each) => sum + of(each), 0);
    return (
      a.length - b.length ||
      difference(each => each.priority) ||
      difference(each => workLost(snapshot, each)) ||
      -difference(unsavedSince)
    );
  };
