// How objects with no wrapper get into the queue, and which of them nobody is there to release.
import {
  apiVersionOf,
  clusterType,
  managedAmong,
  namespacedType,
  POLICY_NAMES,
  QUEUED_TYPES,
  releasePatchOf,
  type KubeObject,
  type QueuedObject,
} from '@mcad/core';
import {
  Discovery,
  NAMESPACES,
  POLICY_BINDINGS,
  type KubeClient,
} from '@mcad/kube';
import { readSummary, summaryIn } from '../queue/controllerState';
import { unlessForbidden, unlessRefused } from '../queue/refusals';
import { listed, ok, REINSTALL, type CheckResult } from './Check';
import { checkPolicy } from './installation';

const { queued: POLICY, queuedTrace: TRACE_POLICY } = POLICY_NAMES;
const GROUP = POLICY_BINDINGS.group;
const CRON_JOBS = namespacedType('batch/v1', 'CronJob', 'cronjobs');
const REFUSES = `${POLICY} refuses a new Job or the like that is not suspended`;

/** One for labelled objects, and one for labelled namespaces. */
const bindingsOf = (policy: string) => [policy, `${policy}-namespaces`];

/** What is wrong with the first of them that is not in force. */
async function faultOf(client: KubeClient, policy: string) {
  const found = await Promise.all(
    bindingsOf(policy).map(binding => checkPolicy(client, policy, binding)),
  );
  return found.includes(undefined)
    ? 'Forbidden'
    : found.find(each => each?.status === 'failed');
}

async function mutatingVersion(client: KubeClient) {
  const discovery = new Discovery(client);
  for (const version of ['v1', 'v1beta1']) {
    if (
      await discovery.resolve(`${GROUP}/${version}`, 'MutatingAdmissionPolicy')
    )
      return version;
  }
  return undefined;
}

/** The names of the labelled namespaces, of all or of one, as far as the caller may see. */
async function readManaged(client: KubeClient, name?: string) {
  const read = name
    ? client.get<KubeObject>(NAMESPACES, { name }).then(own => [own])
    : client.list<KubeObject>(NAMESPACES).then(({ items }) => items);
  return managedAmong((await unlessRefused(read)) ?? []);
}

interface CronJob extends KubeObject {
  spec: { jobTemplate: { spec?: { suspend?: boolean } } };
}

/** Nobody sees the refusal of a CronJob's Job, so its runs would just stop. */
async function checkCronJobs(
  client: KubeClient,
  namespace?: string,
): Promise<CheckResult | undefined> {
  const managed = await readManaged(client, namespace);
  if (managed.size === 0) return undefined;
  const found = await unlessRefused(
    client.list<CronJob>(CRON_JOBS, { namespace }),
  );
  const names = (found?.items ?? [])
    .filter(({ metadata }) => managed.has(metadata.namespace ?? ''))
    .filter(({ spec }) => !spec.jobTemplate.spec?.suspend)
    .map(({ metadata }) => `${metadata.name} in ${metadata.namespace}`);
  if (names.length === 0) return undefined;
  return {
    status: 'warning',
    message: `${REFUSES}, so these CronJobs run nothing (${names.length}): ${listed(names, ', ')}.`,
    fix: 'Add "suspend: true" under spec.jobTemplate.spec of each.',
  };
}

async function modeOf(
  client: KubeClient,
  namespace?: string,
): Promise<CheckResult | undefined> {
  const version = await mutatingVersion(client);
  if (!version)
    return (
      (await checkCronJobs(client, namespace)) ??
      ok(
        `${REFUSES}. The cluster serves no MutatingAdmissionPolicy to suspend it.`,
      )
    );
  const find = (kind: string, plural: string, name: string) =>
    client.find(clusterType(`${GROUP}/${version}`, kind, plural), { name });
  const found = await unlessForbidden(
    Promise.all([
      find('MutatingAdmissionPolicy', 'mutatingadmissionpolicies', POLICY),
      ...bindingsOf(POLICY).map(name =>
        find(
          'MutatingAdmissionPolicyBinding',
          'mutatingadmissionpolicybindings',
          name,
        ),
      ),
    ]),
  );
  if (!found) return ok(`${POLICY} is in force.`);
  if (found.every(Boolean))
    return ok(
      `${POLICY} suspends a new Job or the like where the label mcad.dev/managed is set.`,
    );
  return {
    status: 'warning',
    message: `${REFUSES}, though the cluster could suspend it.`,
    fix: `An admin can upgrade the Helm chart, or apply mcad's mutating-policy-${version}.yaml.`,
  };
}

/** Undefined on a hub and under an external queue, which have no such policies, and for those who may not read them. */
export async function checkQueuedPolicies(
  client: KubeClient,
  namespace?: string,
): Promise<CheckResult | undefined> {
  const summary = summaryIn(await readSummary(client));
  if (summary?.members || summary?.settings?.admitBy === 'external')
    return undefined;
  const faults = await Promise.all(
    [POLICY, TRACE_POLICY].map(policy => faultOf(client, policy)),
  );
  const index = faults.findIndex(Boolean);
  const fault = faults[index];
  if (!fault) return modeOf(client, namespace);
  if (fault === 'Forbidden') return undefined;
  const consequence = [
    'Anyone can start a Job in a labelled namespace without waiting.',
    'Nothing checks who submits or steers a Job that has no wrapper.',
  ][index];
  const message = `${fault.message} ${consequence}`;
  return { status: 'warning', message, fix: REINSTALL };
}

async function readQueueable(client: KubeClient, namespace?: string) {
  const lists = Object.values(QUEUED_TYPES).map(async type => {
    const fieldSelector =
      type.kind === 'Pod' ? 'status.phase=Pending' : undefined;
    const found = await unlessRefused(
      client.list<QueuedObject>(type, { namespace, fieldSelector }),
    );
    const ofType = { apiVersion: apiVersionOf(type), kind: type.kind };
    return (found?.items ?? []).map(item => ({ ...item, ...ofType }));
  });
  return (await Promise.all(lists)).flat();
}

/** For when no controller releases anything. Undefined when nothing waits for one. */
export async function checkSuspended(
  client: KubeClient,
  namespace?: string,
): Promise<CheckResult | undefined> {
  const [managed, objects] = await Promise.all([
    readManaged(client, namespace),
    readQueueable(client, namespace),
  ]);
  const waiting = objects.flatMap(object => {
    const { namespace: home = '', name } = object.metadata;
    const patch = releasePatchOf(object, managed.has(home));
    const address = `${object.kind.toLowerCase()}/${name}`;
    return patch ? { home, address, patch } : [];
  });
  const [first] = waiting;
  if (!first) return undefined;
  const names = waiting.map(({ home, address }) => `${address} in ${home}`);
  return {
    status: 'warning',
    message: `Suspended, with no controller to release them (${names.length}): ${listed(names, ', ')}.`,
    fix: `Bring mcad back, or once it is uninstalled start each as in: kubectl patch -n ${first.home} ${first.address} --type=merge -p '${JSON.stringify(first.patch)}'`,
  };
}
