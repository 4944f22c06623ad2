import {
  EXTENDED_DAEMON_SETS,
  planAdoptionEnd,
  planRolloutAdoption,
  podsToAdopt,
  viewRollout,
  type Manifest,
  type NativeDaemonSet,
} from '@mcad/core';
import {
  ApiError,
  isApiError,
  NATIVE_DAEMON_SETS,
  PODS,
  type KubeClient,
} from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import { ActionRefused } from '../actions/ActionRefused';
import { inScope } from '../queue/notices';
import { QueueError } from '../queue/QueueError';
import {
  findRollout,
  getDaemonSet,
  readPods,
  type RolloutName,
} from './findRollout';

const PATIENCE_MS = 30_000;
const POLL_MS = 200;
const PARALLEL_PATCHES = 16;
/** A create would own every default, and conflict with a later `kubectl apply --server-side`. */
const AS_KUBECTL = { strategy: 'apply', fieldManager: 'kubectl' } as const;

/** Options of `adoptDaemonSet`. */
export interface AdoptionOptions {
  /** Checks the rights, has the server check the new object, and changes nothing. */
  dryRun?: boolean;
  /** Told of each step once it is done. */
  onStep?: (description: string) => void;
  /** How long to wait for the controller to take up the new object. 30 s by default. */
  patienceMs?: number;
}

/** What an adoption did, or would do. */
export interface Adoption extends RolloutName {
  dryRun: boolean;
  /** None if it was already adopted. */
  steps: string[];
  /** The ExtendedDaemonSet as it ends up, unless it was there before. */
  manifest?: Manifest;
}

const refusal = (name: string, reason: string) =>
  new ActionRefused('NotApplicable', `cannot adopt ${name}: ${reason}`);

function ignoreGone(error: unknown) {
  if (!isApiError(error, 'NotFound')) throw error;
}

/** The admission policy asks for the creation and deletion of pods, which the controller then does. */
const RIGHTS = [
  { type: NATIVE_DAEMON_SETS, verbs: ['get', 'patch', 'delete'] },
  { type: EXTENDED_DAEMON_SETS, verbs: ['get', 'create', 'patch'] },
  { type: PODS, verbs: ['list', 'patch', 'create', 'delete'] },
];

/** Names every right that an adoption needs and the caller lacks, so that none stops it half way. */
async function assertMayAdopt(
  client: KubeClient,
  { namespace, name }: RolloutName,
): Promise<void> {
  const needed = RIGHTS.flatMap(({ type, verbs }) =>
    verbs.map(verb => ({
      verb,
      group: type.group,
      resource: type.plural,
      namespace,
      name: type === PODS || verb === 'create' ? undefined : name,
    })),
  );
  const allowed = await Promise.all(needed.map(each => client.can(each)));
  const missing = needed
    .filter((_, index) => !allowed[index])
    .map(({ verb, resource }) => `${verb} ${resource}`);
  if (!missing.length) return;
  throw new ApiError(
    'Forbidden',
    `cannot adopt ${name}: ${inScope(namespace)} you may not ${missing.join(', ')}. Nothing was changed.`,
  );
}

async function plan(client: KubeClient, ref: RolloutName) {
  const [native, existing] = await Promise.all([
    client.find<NativeDaemonSet>(NATIVE_DAEMON_SETS, ref),
    getDaemonSet(client, ref),
  ]);
  if (!native) {
    const steps = existing && planAdoptionEnd(existing);
    if (steps) return { steps };
    const message = `there is no DaemonSet "${ref.name}" ${inScope(ref.namespace)}`;
    throw new QueueError('NotFound', message);
  }
  const planned = planRolloutAdoption(native, existing);
  if (!planned.applies) throw refusal(ref.name, planned.reason);
  const manifest = existing ? undefined : planned.manifest;
  return { native, steps: planned.steps, manifest };
}

/** Without a controller that accepts the successor, the pods would be left to nobody. */
async function awaitController(
  client: KubeClient,
  ref: RolloutName,
  patienceMs: number,
) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const successor = await findRollout(client, ref);
    if (successor.status?.activeReplicaSet) return;
    if (Date.now() >= deadline) {
      const { summary } = viewRollout(successor, Date.now());
      throw refusal(
        ref.name,
        `no controller has taken up the new ExtendedDaemonSet (${summary}). The DaemonSet is as it was; adopt it again to go on.`,
      );
    }
    await sleep(POLL_MS);
  }
}

async function labelPods(client: KubeClient, native: NativeDaemonSet) {
  const { namespace } = native.metadata;
  const waiting = podsToAdopt(native, await readPods(client, { namespace }));
  const work = async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      await client.patch(PODS, next.pod.metadata, next.patch).catch(ignoreGone);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_PATCHES }, work));
}

async function take(
  client: KubeClient,
  step: Awaited<ReturnType<typeof plan>>['steps'][number],
  context: { ref: RolloutName; native?: NativeDaemonSet; patienceMs: number },
): Promise<unknown> {
  const { ref, native, patienceMs } = context;
  switch (step.action) {
    case 'createRollout':
      return client.patch(EXTENDED_DAEMON_SETS, ref, step.manifest, AS_KUBECTL);
    case 'patchDaemonSet':
      await awaitController(client, ref, patienceMs);
      return client
        .patch(NATIVE_DAEMON_SETS, ref, step.patch)
        .catch(ignoreGone);
    case 'labelPods':
      return native && labelPods(client, native);
    case 'orphanDaemonSet':
      return client
        .delete(NATIVE_DAEMON_SETS, ref, {
          uid: step.uid,
          propagation: 'Orphan',
        })
        .catch(ignoreGone);
    default:
      return client.patch(EXTENDED_DAEMON_SETS, ref, step.patch);
  }
}

/**
 * Moves a DaemonSet's pods to an ExtendedDaemonSet of the same name. It checks the caller's rights
 * before it changes anything. After a break, another call goes on from where it was.
 *
 * @throws ActionRefused when the DaemonSet cannot be adopted, or no controller runs.
 */
export async function adoptDaemonSet(
  client: KubeClient,
  ref: RolloutName,
  { dryRun = false, onStep, patienceMs = PATIENCE_MS }: AdoptionOptions = {},
): Promise<Adoption> {
  await assertMayAdopt(client, ref);
  const { native, steps, manifest } = await plan(client, ref);
  if (dryRun && manifest) {
    await client.patch(EXTENDED_DAEMON_SETS, ref, manifest, {
      ...AS_KUBECTL,
      dryRun,
    });
  }
  for (const step of dryRun ? [] : steps) {
    await take(client, step, { ref, native, patienceMs });
    onStep?.(step.description);
  }
  const descriptions = steps.map(({ description }) => description);
  return { ...ref, dryRun, steps: descriptions, manifest };
}
