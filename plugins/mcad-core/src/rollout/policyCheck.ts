// Pods are made with the controller's rights, so a template counts only if the admission policy
// saw who wrote it, or if a controller has already deployed it.
import { POLICY_NAMES, toTimestamp } from '../kube';
import type { RolloutStatus } from './api/statusSchemas';
import type { RolloutCause } from './conditions';
import { readGoodRevision } from './revisions/goodRevision';
import {
  findTarget,
  replicaSetNamed,
  replicaSetsOf,
} from './revisions/replicaSets';
import type { RolloutSnapshot } from './snapshot';
import { readStrategy } from './strategy';

const POLICY_MISSING: RolloutCause = {
  reason: 'PolicyMissing',
  message: `No pod is created or deleted, because the admission policy ${POLICY_NAMES.rollouts} or its binding is missing. An admin can restore it by applying install.yaml or the Helm chart again.`,
};

const PREDATES_POLICY: RolloutCause = {
  reason: 'PredatesPolicy',
  message: `No pod is created or deleted, because this template may have been stored before the admission policy ${POLICY_NAMES.rollouts} was in force, and its author's rights never checked. Review the spec and change any field of it, or have an admin pass --trust-existing-rollouts to the controller.`,
};

/** Whether the loops may act on a spec. */
export interface RolloutPolicyCheck {
  /** Why they may not. */
  blocked?: RolloutCause;
  /** The policy is too young to tell. */
  waitUntil?: number;
  /** What the parent's status must remember. */
  policy?: RolloutStatus['policy'];
}

/** Only a controller writes a status, so a user cannot make a template look deployed. */
function isDeployed({ daemonSet, replicaSets }: RolloutSnapshot): boolean {
  if (!readStrategy(daemonSet).strategy) return false;
  const { activeReplicaSet, canary, revisions } = daemonSet.status ?? {};
  const latest = revisions?.at(-1)?.replicaSet;
  const own = replicaSetsOf(daemonSet, replicaSets);
  // The annotation's template would be deployed next, and nobody checked who wrote it.
  if (readGoodRevision(daemonSet) && !replicaSetNamed(own, activeReplicaSet)) {
    return false;
  }
  const target = findTarget(daemonSet, own);
  const named = [activeReplicaSet, canary?.replicaSet, latest];
  return target !== undefined && named.includes(target.metadata.name);
}

/**
 * An object that is older than the policy is judged once, when it is first seen under that policy.
 * Every later generation has passed the policy.
 */
export function checkPolicy(
  snapshot: RolloutSnapshot,
  now: number,
): RolloutPolicyCheck {
  if (!snapshot.policy?.required) return {};
  const { inForceSince, trustEarlier } = snapshot.policy;
  if (inForceSince === undefined) return { blocked: POLICY_MISSING };
  const { metadata, status } = snapshot.daemonSet;
  const isYounger = Date.parse(metadata.creationTimestamp) >= inForceSince;
  if (isYounger) return {};
  if (now < inForceSince) return { waitUntil: inForceSince };

  const since = toTimestamp(inForceSince);
  const { generation } = metadata;
  const isChecked =
    status?.policy?.since === since
      ? status.policy.uncheckedGeneration !== generation
      : isDeployed(snapshot);
  if (isChecked || trustEarlier) return { policy: { since } };
  const policy = { since, uncheckedGeneration: generation };
  return { blocked: PREDATES_POLICY, policy };
}
