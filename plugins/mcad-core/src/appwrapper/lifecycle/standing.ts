import type { Wrapper } from '../model';

/**
 * What a wrapper is to the queue. One that `holds` has room and quota for all its pods, and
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
      return 'holds';
    case 'Removing':
      return 'leaves';
    default:
      return 'ended';
  }
}
