// The admitted work whose end a reservation may wait for.
import type { NodeInfo } from '../snapshot/nodeInfo';
import type { Snapshot } from '../snapshot/Snapshot';
import { CERTAINTY, type AdmittedWorkload } from '../workload';

export type AdmittedWork = readonly AdmittedWorkload[];

/** By its certainty. That with a limit is in the order of its ends. */
export type AwaitedWork = readonly AdmittedWork[];

export const endOf = (workload?: AdmittedWorkload) => workload?.end?.time ?? 0;

/** After a lapse, nothing is reserved again behind what has been in the way since then. */
function isStuck({ end, admittedAt }: AdmittedWorkload, lapsedAt: number) {
  if (end?.certainty === CERTAINTY.never) return true;
  return (
    (end?.certainty === CERTAINTY.byLimit ? end.time : admittedAt) <= lapsedAt
  );
}

function byCertainty(work: Iterable<AdmittedWorkload>): AwaitedWork {
  const awaited: { workload: AdmittedWorkload; time: number }[][] = [
    [],
    [],
    [],
  ];
  for (const workload of work) {
    const { end } = workload;
    if (end) awaited[end.certainty]?.push({ workload, time: end.time });
  }
  awaited[CERTAINTY.byLimit]?.sort((a, b) => a.time - b.time);
  return awaited.map(all => all.map(({ workload }) => workload));
}

const allWork = ({ admitted }: Snapshot) => byCertainty(admitted);

/** With `on`, only the work on those nodes. */
export function awaitedWork(
  snapshot: Snapshot,
  lapsedAt?: number,
  on?: { cluster: string; nodes: Iterable<NodeInfo> },
): AwaitedWork {
  const awaited = on
    ? byCertainty(snapshot.residentsOf(on.cluster, on.nodes))
    : snapshot.askOfWork(allWork);
  return lapsedAt
    ? awaited.map(work => work.filter(each => !isStuck(each, lapsedAt)))
    : awaited;
}

export function goneBy(limited: AdmittedWork, time: number) {
  const staying = limited.findIndex(each => endOf(each) > time);
  return staying < 0 ? limited : limited.slice(0, staying);
}
