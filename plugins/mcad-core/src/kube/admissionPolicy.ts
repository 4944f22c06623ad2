import type { KubeObject } from './objects';

/** The names of the chart's ValidatingAdmissionPolicies, and of their bindings. */
export const POLICY_NAMES = {
  wrappers: 'mcad-appwrappers',
  /** It checks the annotations that say who submitted and steered. */
  trace: 'mcad-appwrapper-trace',
  queued: 'mcad-queued-objects',
  queuedTrace: 'mcad-queued-trace',
  rollouts: 'mcad-rollouts',
};

/** An API server picks up a policy within a second, and creation times are rounded down. */
const POLICY_DELAY_MS = 2000;

export interface PolicyBinding extends KubeObject {
  spec?: { policyName?: string; validationActions?: string[] };
}

/** Since when every new object has been checked; undefined when none is. */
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

/** The admission policy, as far as it bears on which objects are trusted. */
export interface PolicyInForce {
  inForceSince?: number;
  /** Trust objects that were stored before it was in force. */
  trustEarlier: boolean;
}

export interface PolicyState extends PolicyInForce {
  /** Without the policy, nothing is started. */
  required: boolean;
}
