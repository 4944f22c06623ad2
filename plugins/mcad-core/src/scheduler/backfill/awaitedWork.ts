// The admitted work whose end a reservation may wait for.
import type { Snapshot } from '../snapshot/Snapshot';
import { CERTAINTY, type AdmittedWorkload } from '../workload';

export const endOf = (workload?: AdmittedWorkload) => workload?.end?.time ?? 0;

/** After a lapse, nothing is reserved again behind what has been in the way since then. */
function isStuck({ end, admittedAt }: AdmittedWorkload, lapsedAt: number) {
  if (end?.certainty === CERTAINTY.never) return true;
  return (
    (end?.certainty === CERTAINTY.byLimit ? end.time : admittedAt) <= lapsedAt
  );
}

/** By its certainty. That with a limit is in the order of its ends. */
export function awaitedWork(snapshot: Snapshot, lapsedAt?: number) {
  const awaited: { workload: AdmittedWorkload; time: number }[][] = [
    [],
    [],
    [],
  ];
  for (const workload of snapshot.admitted) {
    const { end } = workload;
    if (end && !(lapsedAt && isStuck(workload, lapsedAt)))
      awaited[end.certainty]?.push({ workload, time: end.time });
  }
  awaited[CERTAINTY.byLimit]?.sort((a, b) => a.time - b.time);
  return awaited.map(all => all.map(({ workload }) => workload));
}

export function goneBy(limited: readonly AdmittedWorkload[], time: number) {
  const staying = limited.findIndex(each => endOf(each) > time);
  return staying < 0 ? limited : limited.slice(0, staying);
}

/** The first time at which `isEnough` holds, as this work ends. It strides, since each try is a packing. */
export function firstTime(
  snapshot: Snapshot,
  limited: readonly AdmittedWorkload[],
  isEnough: () => boolean,
): number | undefined {
  if (isEnough()) return 0;
  return snapshot.whatIf(() => {
    // It is not enough after `ended` of them, and is after `enough`.
    let [ended, enough] = [0, Infinity];
    while (ended < limited.length) {
      const next = Math.min(
        2 * ended + 1,
        Math.ceil((ended + enough) / 2),
        limited.length,
      );
      if (ended + 1 === enough) return endOf(limited[ended]);
      const checkpoint = snapshot.checkpoint();
      for (const workload of limited.slice(ended, next))
        snapshot.occupy(workload, -1);
      if (isEnough()) {
        snapshot.rollBack(checkpoint);
        enough = next;
      } else {
        ended = next;
      }
    }
    return undefined;
  });
}
