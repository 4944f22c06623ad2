import { isApiError, whoAmI, type KubeClient } from '@mcad/kube';
import { POLICY_NAMES } from '@mcad/core';
import { ok, REINSTALL, unknown, type Check, type CheckResult } from './Check';
import { checkLease, checkSummary, checkVersions } from './controller';
import { checkDeviceClasses } from './deviceClasses';
import { checkDevices } from './devices';
import { checkFlavors } from './flavors';
import {
  checkCrds,
  checkDispatch,
  checkPolicy,
  checkTracePolicy,
  QUEUE_TYPES,
  ROLLOUT_TYPES,
} from './installation';
import { checkMembers } from './members';
import { checkQueuedPolicies, checkSuspended } from './queuedObjects';
import { checkQuotas } from './quotas';
import { checkNeed, QUEUE_NEEDS, ROLLOUT_NEED } from './rights';

/** ValidatingAdmissionPolicy is stable from 1.30 on. */
const OLDEST_MINOR = 30;

/** What `diagnose` found. `healthy` is false if any check has failed. */
export interface Diagnosis {
  healthy: boolean;
  /** False if the server could not be asked anything. */
  reachable: boolean;
  checks: Check[];
}

function serverFinding(
  server: string,
  version: string,
  user?: string,
): CheckResult {
  const message = `Kubernetes ${version} at ${server}${user ? `, as ${user}` : ''}.`;
  if (!(Number(version.split('.')[1]) < OLDEST_MINOR)) return ok(message);
  const fix = `mcad needs Kubernetes 1.${OLDEST_MINOR} or later.`;
  return { status: 'failed', message, fix };
}

function unreachable(error: unknown): Diagnosis {
  if (!isApiError(error)) throw error;
  const fix = isApiError(error, 'Unauthorized', 'Forbidden')
    ? 'Sign in again, and check --as and the user of your context.'
    : 'Check your network, and that --context or KUBECONFIG names the right cluster.';
  const { message } = error;
  const checks: Check[] = [{ name: 'Server', status: 'failed', message, fix }];
  return { healthy: false, reachable: false, checks };
}

/** One check that cannot be made does not hide the others. */
async function named(
  name: string,
  finding: CheckResult | Promise<CheckResult | undefined>,
): Promise<Check | undefined> {
  try {
    const found = await finding;
    return found && { name, ...found };
  } catch (error) {
    if (!isApiError(error)) throw error;
    return {
      name,
      status: 'failed',
      message: error.message,
      fix: 'Try again.',
    };
  }
}

const NEEDED_TO_RELEASE = ['Queue policy', 'QueueStatus', 'Controller'];

/** Whether the other checks show that nothing is being released. */
const isQueueDown = (checks: Check[]) =>
  NEEDED_TO_RELEASE.map(name => checks.find(each => each.name === name)).some(
    check => !check || check.status === 'failed',
  );

/** With one more for what waits in vain, if anything does. */
async function withLeftWaiting(
  checks: Check[],
  client: KubeClient,
  namespace?: string,
): Promise<Check[]> {
  if (!isQueueDown(checks)) return checks;
  const left = await named('Left waiting', checkSuspended(client, namespace));
  return left ? [...checks, left] : checks;
}

/** Checks the installation, and the caller's own rights in a namespace or in all. */
export async function diagnose(
  client: KubeClient,
  { namespace, version }: { namespace?: string; version: string },
): Promise<Diagnosis> {
  let answers;
  try {
    answers = await Promise.all([
      client.request<{ gitVersion?: string }>({
        method: 'GET',
        path: '/version',
      }),
      whoAmI(client),
      checkCrds(client, QUEUE_TYPES),
      checkCrds(client, ROLLOUT_TYPES),
    ]);
  } catch (error) {
    return unreachable(error);
  }
  const [server, user, queue, rollouts] = answers;
  const isInstalled = Boolean(queue ?? rollouts);
  const absent: CheckResult = {
    status: isInstalled ? 'warning' : 'failed',
    message: 'They are not installed.',
    fix: REINSTALL,
  };
  const caller = { namespace, user: user ?? 'USER' };
  const needs = queue ? QUEUE_NEEDS : [ROLLOUT_NEED];
  const made = await Promise.all([
    named(
      'Server',
      serverFinding(client.connection.server, server.gitVersion ?? '', user),
    ),
    named('Queue CRDs', queue ?? absent),
    queue &&
      named(
        'Queue policy',
        checkPolicy(client, POLICY_NAMES.wrappers).then(
          found => found ?? checkDispatch(client),
        ),
      ),
    queue && named('Trace policy', checkTracePolicy(client)),
    named('Roll-out CRDs', rollouts ?? absent),
    rollouts &&
      named(
        'Roll-out policy',
        checkPolicy(client, POLICY_NAMES.rollouts).then(
          found => found ?? unknown('the policy'),
        ),
      ),
    ...(queue
      ? [
          named('Plain jobs', checkQueuedPolicies(client, namespace)),
          named('QueueStatus', checkSummary(client)),
          named('Quotas', checkQuotas(client)),
          named('Flavors', checkFlavors(client)),
          named('Members', checkMembers(client)),
        ]
      : []),
    ...(isInstalled
      ? [
          named('Controller', checkLease(client)),
          named('Versions', checkVersions(client, version)),
          named(
            'Devices',
            checkDevices(client, { namespace, hasRollouts: Boolean(rollouts) }),
          ),
          queue && named('Claims', checkDeviceClasses(client)),
          ...needs.map(need => checkNeed(client, need, caller)),
        ]
      : []),
  ]);
  const found = made.filter(check => check !== undefined);
  const checks = await withLeftWaiting(found, client, namespace);
  const healthy = checks.every(({ status }) => status !== 'failed');
  return { healthy, reachable: true, checks };
}
