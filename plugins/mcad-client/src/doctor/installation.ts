import {
  apiVersionOf,
  APP_WRAPPERS,
  EXTENDED_DAEMON_SETS,
  POLICY_NAMES,
  policyInForceSince,
  QUEUE_STATUSES,
  QUOTA_SUBTREES,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  type PolicyBinding,
  type ResourceType,
} from '@mcad/core';
import {
  ADMISSION_POLICIES,
  Discovery,
  POLICY_BINDINGS,
  type KubeClient,
} from '@mcad/kube';
import { readSummary, summaryIn } from '../queue/controllerState';
import { unlessForbidden } from '../queue/refusals';
import { ok, REINSTALL, unknown, type CheckResult } from './Check';

export const QUEUE_TYPES = [
  APP_WRAPPERS,
  { ...APP_WRAPPERS, version: 'v1beta2' },
  QUOTA_SUBTREES,
  QUEUE_STATUSES,
];
export const ROLLOUT_TYPES = [
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
];

/** How the CRDs of one half of mcad stand. Undefined when none of them is there. */
export async function checkCrds(
  client: KubeClient,
  types: ResourceType[],
): Promise<CheckResult | undefined> {
  const discovery = new Discovery(client);
  const served = await Promise.all(
    types.map(type => discovery.resolve(apiVersionOf(type), type.kind)),
  );
  const missing = types.filter((_, index) => !served[index]);
  if (missing.length === types.length) return undefined;
  if (!missing.length) {
    const kinds = new Set(types.map(({ kind }) => kind));
    return ok(`${[...kinds].join(', ')} are served.`);
  }
  const names = missing.map(type => `${type.kind} in ${apiVersionOf(type)}`);
  const message = `The cluster does not serve ${names.join(', ')}.`;
  return { status: 'failed', message, fix: REINSTALL };
}

/** Undefined when the caller may not read it. */
export async function checkPolicy(
  client: KubeClient,
  name: string,
  bindingName = name,
): Promise<CheckResult | undefined> {
  const found = await unlessForbidden(
    Promise.all([
      client.find(ADMISSION_POLICIES, { name }),
      client.find<PolicyBinding>(POLICY_BINDINGS, { name: bindingName }),
    ]),
  );
  if (!found) return undefined;
  if (policyInForceSince(...found) !== undefined) {
    return ok(`${name} is in force.`);
  }
  const [policy, binding] = found;
  const faulty = policy
    ? `${POLICY_BINDINGS.kind} ${bindingName}`
    : `${ADMISSION_POLICIES.kind} ${name}`;
  const message =
    policy && binding
      ? `The ${faulty} does not bind its policy with the action Deny.`
      : `The ${faulty} is missing.`;
  return { status: 'failed', message, fix: REINSTALL };
}

/** Jobs run without it, so its absence is only a warning. */
export async function checkTracePolicy(
  client: KubeClient,
): Promise<CheckResult | undefined> {
  const found = await checkPolicy(client, POLICY_NAMES.trace);
  if (found?.status !== 'failed') return found;
  const message = `${found.message} Nothing checks who submits or steers a job.`;
  return { ...found, status: 'warning', message };
}

/** What anyone can learn of the queue's policy, from the controller's summary. */
export async function checkDispatch(client: KubeClient): Promise<CheckResult> {
  const summary = summaryIn(await readSummary(client));
  if (!summary) return unknown('the policy');
  return summary.blocked
    ? { status: 'failed', message: summary.blocked, fix: REINSTALL }
    : ok('The controller reports that no missing policy holds it up.');
}
