import { toTimestamp } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import { readStrategy } from '../strategy';
import { countNodes, nameRevision } from '../wording';
import { describeHold, type TemplatePlan } from './planRolloutUndo';
import { isStatusCurrent, STALE } from './rolloutActions';

function describePace(daemonSet: ExtendedDaemonSet): string {
  const { onDelete, surges } = readStrategy(daemonSet).strategy ?? {};
  if (onDelete) return 'each when it is deleted';
  return `within ${surges ? 'maxSurge' : 'maxUnavailable'}`;
}

/** The annotation that `kubectl rollout restart` sets. */
const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

/** The merge patch that replaces every pod. It makes a revision like any other, since a tag or a ConfigMap may have changed. */
export function planRolloutRestart(
  daemonSet: ExtendedDaemonSet,
  now: number,
): TemplatePlan {
  const { metadata, spec, status } = daemonSet;
  if (!status || !isStatusCurrent(daemonSet)) return STALE;
  const revision = status.revisions?.at(-1);
  if (!revision) return { applies: false, reason: 'it has no revision yet' };
  const name = nameRevision(revision);
  if (revision.failure && revision.replicaSet !== status.activeReplicaSet) {
    const reason = `the spec holds ${name}, which has failed; undo or retry it first`;
    return { applies: false, reason };
  }
  if (status.canary) {
    const reason = `the canary of ${name} is under way; promote or undo it first`;
    return { applies: false, reason };
  }
  const stamp = toTimestamp(now);
  if (spec.template.metadata?.annotations?.[RESTARTED_AT] === stamp) {
    const reason = 'it was restarted within this second';
    return { applies: false, reason, already: true, revision };
  }
  const how = spec.strategy?.canary ? 'a canary first, then ' : '';
  const effect = `The pods on ${countNodes(status.desired)} are replaced as in any update: ${how}${describePace(daemonSet)}${describeHold(daemonSet)}`;
  const template = { metadata: { annotations: { [RESTARTED_AT]: stamp } } };
  return {
    applies: true,
    patch: {
      metadata: { resourceVersion: metadata.resourceVersion },
      spec: { template },
    },
    revision,
    message: `Started a restart of ${name}. ${effect}`,
    preview: `Would restart ${name}. ${effect}`,
  };
}
