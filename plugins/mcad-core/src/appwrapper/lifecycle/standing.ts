import type { Preemption, WrapperRecord } from '../api';
import type { Wrapper } from '../model';

/**
 * What a wrapper is to the queue. One that `holds` has capacity and quota for all its pods, and
 * can be preempted. The pods of one that `leaves` are on their way out. Of the rest, only the
 * pods that still live count.
 */
export type Standing = 'waits' | 'holds' | 'leaves' | 'ended' | 'foreign';

export function standingOf({ foreign, object, record }: Wrapper): Standing {
  if (foreign) return 'foreign';
  if (object.metadata.deletionTimestamp) return 'leaves';
  switch (record.phase) {
    case 'Queued':
      return 'waits';
    case 'Creating':
    case 'Running':
    case 'Resetting':
    case 'Kept':
      return 'holds';
    case 'Removing':
      return 'leaves';
    default:
      return 'ended';
  }
}

/** False where its pods would run on: another controller made items that we may not delete. */
export function isEvictable({ object, record, problem }: Wrapper): boolean {
  if (record.placement?.unknownSince) return false;
  if (!record.inherited) return true;
  // Until its items have been looked at, MCAD v2's are known to have no owner.
  const isUnowned = object.status?.mcad
    ? record.items?.some(item => item.unowned)
    : record.inherited === 'MCADv2';
  return !isUnowned && !problem;
}

/** The preemption for which a wrapper's items are being removed. */
export function preemptionOf(record: WrapperRecord): Preemption | undefined {
  const latest = record.preemptions?.at(-1);
  const isOfThisAttempt = latest && latest.time >= (record.admittedAt ?? '');
  return record.phase === 'Removing' && isOfThisAttempt ? latest : undefined;
}
