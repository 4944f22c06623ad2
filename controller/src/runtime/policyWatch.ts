import {
  ADMISSION_POLICIES,
  POLICY_BINDINGS,
  type ResourceAttributes,
} from '@mcad/kube';
import {
  policyInForceSince,
  type KubeObject,
  type PolicyBinding,
} from '@mcad/core';
import type { Logger } from 'pino';
import type { Caches } from './Caches';
import { rightsTo } from './preflight';

/** Follows one admission policy and the binding of the same name. */
export interface PolicyWatch {
  /** What it takes to watch them. */
  rights: ResourceAttributes[];
  policy(): KubeObject | undefined;
  inForceSince(): number | undefined;
  /** Names what keeps it from being in force. */
  fault(): string | undefined;
  onChange(listener: () => void): () => void;
}

/** Logs what keeps a policy from being in force, now and whenever that changes. */
export function reportPolicy(
  policy: PolicyWatch,
  log: Logger,
  consequence: string,
): void {
  let reported: string | undefined;
  const report = () => {
    const fault = policy.fault();
    if (fault === reported) return;
    reported = fault;
    if (fault) log.error(`${consequence}: ${fault}`);
    else
      log.info(
        { policy: policy.policy()?.metadata.name },
        'the admission policy is in force',
      );
  };
  policy.onChange(report);
  report();
}

export function watchPolicy(caches: Caches, name: string): PolicyWatch {
  const fieldSelector = `metadata.name=${name}`;
  const policies = caches.add(ADMISSION_POLICIES, { fieldSelector });
  const bindings = caches.add<PolicyBinding>(POLICY_BINDINGS, {
    fieldSelector,
  });
  // Each step of each wrapper asks.
  let since: number | undefined;
  const inForceSince = () => since;
  const update = () => {
    since = policyInForceSince(policies.get(name), bindings.get(name));
  };
  policies.onChange(update);
  bindings.onChange(update);
  return {
    rights: [ADMISSION_POLICIES, POLICY_BINDINGS].flatMap(type =>
      rightsTo(['list', 'watch'], type, { name }),
    ),
    policy: () => policies.get(name),
    inForceSince,
    fault() {
      if (!policies.get(name))
        return `the ${ADMISSION_POLICIES.kind} ${name} is missing`;
      if (!bindings.get(name))
        return `the ${POLICY_BINDINGS.kind} ${name} is missing`;
      return inForceSince() === undefined
        ? `the ${POLICY_BINDINGS.kind} ${name} does not bind that policy with the action Deny`
        : undefined;
    },
    onChange(listener) {
      const undo = [policies.onChange(listener), bindings.onChange(listener)];
      return () => undo.forEach(unsubscribe => unsubscribe());
    },
  };
}
