import { describeChange } from '@mcad/core';
import { ActionRefused } from './ActionRefused';

/** Without `seen`, the action is meant for whatever state the object is in. */
export function refuseIfChanged<Seen extends object>(
  seen: Seen | undefined,
  current: Seen,
): void {
  const change = seen && describeChange(seen, current);
  if (change) throw new ActionRefused('Changed', change);
}
