import { actionRecord } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { CANARY_PAUSED } from '../api/names';
import { causeOf } from '../conditions';
import { authorNote } from '../requests';
import {
  planRequest,
  type RolloutAction,
  type RolloutActionPlan,
} from './rolloutActions';
import { planRolloutRestart, planRolloutUndo } from './templateActions';

/** What an action may depend on, beside the ExtendedDaemonSet. */
interface RolloutActionInputs {
  /** The revision and the wave that the person saw. */
  seenRevision?: number;
  seenWave?: number;
  /** These two are for `undo`. */
  replicaSets?: readonly ReplicaSet[];
  toRevision?: number;
  /** Needed for `restart`, and for the record of who acted. */
  now?: number;
  author?: string;
}

/** The merge patch of an ExtendedDaemonSet that takes an action, or why there is none. */
export function planRolloutAction(
  daemonSet: ExtendedDaemonSet,
  action: RolloutAction | 'undo' | 'restart',
  inputs: RolloutActionInputs = {},
): RolloutActionPlan {
  const { replicaSets = [], toRevision, now, author } = inputs;
  let plan;
  if (action === 'restart') plan = planRolloutRestart(daemonSet, now ?? 0);
  else if (action !== 'undo') plan = planRequest(daemonSet, action, inputs);
  else plan = planRolloutUndo(daemonSet, replicaSets, toRevision);
  if (!plan.applies || now === undefined) return plan;
  const annotations = {
    ...plan.patch.metadata.annotations,
    ...authorNote(action, plan.revision, author),
    ...actionRecord(action, author, now),
  };
  const metadata = { ...plan.patch.metadata, annotations };
  return { ...plan, patch: { ...plan.patch, metadata } };
}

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
