// A guaranteed run time protects work that has just started.
import type { Snapshot } from '../snapshot/Snapshot';
import type { AdmittedWorkload } from '../workload';

/** An elastic workload may shrink all the same, since it runs on. */
export const isGuaranteed = (
  { now }: Snapshot,
  { guaranteedUntil = 0, surplus }: AdmittedWorkload,
) => guaranteedUntil > now && !surplus;

/** When the next guarantee ends. Undefined when nothing has one. */
export function nextEndOfGuarantee(snapshot: Snapshot): number | undefined {
  if (!snapshot.settings.guaranteedRunTime) return undefined;
  let first = Infinity;
  for (const { members } of snapshot.preemptible.groups.values()) {
    for (const each of members) {
      if (isGuaranteed(snapshot, each))
        first = Math.min(first, each.guaranteedUntil ?? first);
    }
  }
  return first < Infinity ? first : undefined;
}
