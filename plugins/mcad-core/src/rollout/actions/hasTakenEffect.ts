import type { ExtendedDaemonSet } from '../api/kinds';
import { CANARY_PAUSED } from '../api/names';
import { causeOf } from '../conditions';
import type { RolloutAction } from './rolloutActions';

/** False while the status shows that the controller has yet to act on a request about this revision. */
export function hasTakenEffect(
  { status }: ExtendedDaemonSet,
  action: RolloutAction,
  revision: number | undefined,
): boolean {
  if (status?.revisions?.at(-1)?.number !== revision) return true;
  const { canary, conditions, revisions } = status ?? {};
  if (action === 'retry') return !revisions?.at(-1)?.failure;
  if (!canary) return true;
  if (action === 'pause')
    return causeOf(conditions, CANARY_PAUSED) !== undefined;
  return action !== 'fail' && action !== 'promote';
}
