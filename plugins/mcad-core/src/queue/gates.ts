// Reasons to wait that have nothing to do with room.
import type { Waiting } from '../appwrapper/api';
import {
  isChecked,
  type PolicyInForce,
} from '../appwrapper/lifecycle/policyCheck';
import type { Wrapper } from '../appwrapper/model';
import type { KubeObject } from '../kube';

/** The name of both the ValidatingAdmissionPolicy and its binding. */
export const WRAPPER_POLICY_NAME = 'mcad-appwrappers';

/** An API server picks up a policy within a second, and creation times are rounded down. */
const POLICY_DELAY_MS = 2000;

export interface PolicyBinding extends KubeObject {
  spec?: { policyName?: string; validationActions?: string[] };
}

/** Since when every new wrapper has been checked; undefined when none is. */
export function policyInForceSince(
  policy: KubeObject | undefined,
  binding: PolicyBinding | undefined,
): number | undefined {
  const denies =
    binding?.spec?.policyName === policy?.metadata.name &&
    binding?.spec?.validationActions?.includes('Deny');
  if (!policy || !binding || !denies) return undefined;
  const created = [policy, binding].map(({ metadata }) =>
    Date.parse(metadata.creationTimestamp),
  );
  return Math.max(...created) + POLICY_DELAY_MS;
}

export interface PolicyGate extends PolicyInForce {
  /** Without it, nothing is dispatched. */
  required: boolean;
}

const ON_HOLD: Waiting = {
  reason: 'Suspended',
  message: 'On hold: spec.suspend is true.',
};

export const POLICY_MISSING: Waiting = {
  reason: 'PolicyMissing',
  message: `Nothing is dispatched, because the admission policy ${WRAPPER_POLICY_NAME} or its binding is missing. An admin can restore it by applying install.yaml or the Helm chart again.`,
};

const PREDATES_POLICY: Waiting = {
  reason: 'PredatesPolicy',
  message: `It was stored before the admission policy ${WRAPPER_POLICY_NAME} was in force, so nothing shows that its submitter's rights were checked. Delete it and submit it again, or have an admin pass --trust-existing-wrappers to the controller.`,
};

/** Why a wrapper is not in line at all; undefined when it is. */
export function gateOf(
  wrapper: Wrapper,
  policy: PolicyGate,
): Waiting | undefined {
  if (wrapper.suspended) return ON_HOLD;
  if (!policy.required) return undefined;
  if (policy.inForceSince === undefined) return POLICY_MISSING;
  return isChecked(wrapper, policy) ? undefined : PREDATES_POLICY;
}
