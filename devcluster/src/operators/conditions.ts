import { toTimestamp } from '@mcad/core';
import type { Condition } from '@mcad/core/testing';

/** An object whose status has conditions. */
export interface Conditioned {
  status?: { conditions?: Condition[] };
}

export const condition = (
  type: string,
  holds: boolean,
  reason: string,
  message = '',
): Condition => ({
  type,
  status: holds ? 'True' : 'False',
  reason,
  message,
});

/** An object's conditions with these set. Each keeps its time unless it flips. */
export function conditionsWith(
  { status }: Conditioned,
  changes: readonly Condition[],
  now: number,
): Condition[] {
  const byType = new Map(status?.conditions?.map(each => [each.type, each]));
  for (const change of changes) {
    const before = byType.get(change.type);
    byType.set(change.type, {
      ...change,
      lastTransitionTime:
        before?.status === change.status
          ? before.lastTransitionTime
          : toTimestamp(now),
    });
  }
  return [...byType.values()];
}

export const holds = ({ status }: Conditioned, type: string) =>
  status?.conditions?.some(
    each => each.type === type && each.status === 'True',
  ) ?? false;
