import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';

/** The workloads whose capacity and quota will be free without any further eviction. */
export function departures(snapshot: Snapshot): AdmittedWorkload[] {
  return [...snapshot.leaving].filter(
    ({ leavingUntil = 0 }) => leavingUntil > snapshot.now,
  );
}

/** What `ask` would answer once they have left. */
export function afterDepartures<Answer>(snapshot: Snapshot, ask: () => Answer) {
  return snapshot.whatIf(() => {
    for (const workload of departures(snapshot)) snapshot.occupy(workload, -1);
    return ask();
  });
}
