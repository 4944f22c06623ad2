// Reasons to wait that have nothing to do with capacity.
import type { Waiting } from '../appwrapper/api';
import { isChecked } from '../appwrapper/lifecycle/policyCheck';
import { KUEUE_SLICES, type Wrapper } from '../appwrapper/model';
import { POLICY_NAMES, type PolicyState } from '../kube';

const ON_HOLD: Waiting = {
  reason: 'Suspended',
  message: 'On hold: spec.suspend is true.',
};

export const POLICY_MISSING: Waiting = {
  reason: 'PolicyMissing',
  message: `Nothing is dispatched, because the admission policy ${POLICY_NAMES.wrappers} or its binding is missing. An admin can restore it by applying install.yaml or the Helm chart again.`,
};

const PREDATES_POLICY: Waiting = {
  reason: 'PredatesPolicy',
  message: `It was stored before the admission policy ${POLICY_NAMES.wrappers} was in force, so nothing shows that its submitter's rights were checked. Delete it and submit it again, or have an admin pass --trust-existing-wrappers to the controller.`,
};

/** Why a wrapper is not in the queue at all; undefined when it is. */
export function blockOf(
  wrapper: Wrapper,
  policy: PolicyState,
): Waiting | undefined {
  if (wrapper.suspended) return ON_HOLD;
  if (!policy.required) return undefined;
  if (policy.inForceSince === undefined) return POLICY_MISSING;
  return isChecked(wrapper, policy) ? undefined : PREDATES_POLICY;
}

const SLICES: Waiting = {
  reason: 'NeverFits',
  message: `The annotation ${KUEUE_SLICES} cannot be carried out. Give each slice a pod template of its own with a required topology, or remove it.`,
};

/** Under Kueue, such a wish is Kueue's to carry out. */
export const unmetWishOf = ({ inferred }: Wrapper) =>
  inferred.some(set => set.wishes?.hasSlices) ? SLICES : undefined;
