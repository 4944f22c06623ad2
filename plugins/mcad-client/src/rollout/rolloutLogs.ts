import {
  describeExit,
  viewRolloutPods,
  type ExtendedDaemonSet,
  type KeptLogSpec,
  type Pod,
  type RolloutLog,
  type RolloutPodView,
} from '@mcad/core';
import {
  isApiError,
  PODS,
  readPodLog,
  type KubeClient,
  type ObjectRef,
} from '@mcad/kube';
import { loggedContainers } from '../logs/ContainerLog';
import { readKeptLogs } from '../logs/readKeptLogs';
import { QueueError } from '../queue/QueueError';
import {
  findRollout,
  nameOf,
  partsOf,
  readReplicaSets,
  type RolloutName,
} from './findRollout';

/** @limit Pods whose logs `canary logs` prints at once. */
const MOST_PODS = 5;
export const TAIL_LINES = 200;
const LIMIT_BYTES = 2 ** 20;

/** Which of a roll-out's logs to read. */
export interface RolloutLogChoice {
  /** By default the latest, or with `node` whichever runs there. */
  revision?: number;
  node?: string;
  container?: string;
  /** 200 by default. */
  tailLines?: number;
  /** The run before, of the containers that have restarted. */
  previous?: boolean;
}

/** The logs of one revision's pods, those in trouble first. */
export interface RolloutLogs extends RolloutName {
  revision?: number;
  logs: RolloutLog[];
  /** What is left out, or why there is nothing. */
  notes: string[];
}

function findRevision(
  { metadata, status }: ExtendedDaemonSet,
  number?: number,
) {
  const all = (status?.revisions ?? []).flatMap(record =>
    [...(record.tries ?? []), record].map(each => ({
      ...each,
      replicaSet: record.replicaSet,
    })),
  );
  const found = number ? all.find(each => each.number === number) : all.at(-1);
  if (found) return found;
  const numbers = all.map(each => each.number).sort((a, b) => a - b);
  throw new QueueError(
    'NotFound',
    `${metadata.name} has no revision ${number ?? 'yet'}; those kept are: ${numbers.join(', ') || 'none'}`,
  );
}

/** The live pods that were asked for, those in trouble first. */
export async function choosePods(
  client: KubeClient,
  daemonSet: ExtendedDaemonSet,
  { revision, node }: RolloutLogChoice,
) {
  const { number } = findRevision(daemonSet, revision);
  const { items } = await client.list<Pod>(PODS, partsOf(daemonSet));
  const byName = new Map(items.map(pod => [pod.metadata.name, pod]));
  const damaged = daemonSet.status?.damagedNodes?.map(each => each.node) ?? [];
  const isWell = (view: RolloutPodView) =>
    Number(view.ready && !damaged.includes(view.node ?? ''));
  const all = viewRolloutPods(daemonSet, { pods: items })
    .filter(view => view.node === (node ?? view.node))
    .filter(view => view.revision === number || (node && !revision))
    .sort((a, b) => isWell(a) - isWell(b) || b.restarts - a.restarts)
    .flatMap(view => {
      const pod = byName.get(view.name);
      return pod ? [{ view, pod }] : [];
    });
  return { chosen: all.slice(0, MOST_PODS), total: all.length };
}

function refuseUnknown(container: string | undefined, names: string[]) {
  if (!container || !names.length || names.includes(container)) return;
  const known = [...new Set(names)].join(', ');
  const message = `there is no container "${container}". There are: ${known}`;
  throw new QueueError('NotFound', message);
}

async function readLive(
  client: KubeClient,
  { pod, view }: { pod: Pod; view: RolloutPodView },
  choice: RolloutLogChoice,
): Promise<RolloutLog[]> {
  const { tailLines = TAIL_LINES, previous } = choice;
  const { containers, initContainers = [] } = pod.spec;
  const names = [...initContainers, ...containers].map(({ name }) => name);
  refuseUnknown(choice.container, names);
  const about = { pod: view.name, node: view.node, kept: false };
  const logged = loggedContainers(pod, choice);
  if (!logged.length) {
    const problem = previous ? 'it has not restarted' : 'it has not started';
    const container = choice.container ?? names[0] ?? '';
    return [{ ...about, container, state: view.state, text: '', problem }];
  }
  return Promise.all(
    logged.map(async ({ name: container, restartCount }) => {
      const options = {
        container,
        tailLines,
        previous,
        limitBytes: LIMIT_BYTES,
      };
      const { text, problem } = await readPodLog(
        client,
        pod.metadata,
        options,
      ).then(
        log => ({ ...log, problem: undefined }),
        error => {
          if (!isApiError(error) || error.kind === 'Forbidden') throw error;
          return { text: '', problem: error.message };
        },
      );
      const state =
        view.state + (restartCount ? `, restarts: ${restartCount}` : '');
      return { ...about, container, state, text, problem };
    }),
  );
}

function fromKept(log: KeptLogSpec, tailLines = TAIL_LINES): RolloutLog {
  const { pod, node, container, terminationMessage, problem, text = '' } = log;
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return {
    pod,
    node,
    container,
    kept: true,
    state:
      log.cause === 'Failed'
        ? `run ${log.run + 1}, ${describeExit(log)}`
        : 'taken down',
    text: lines.slice(-tailLines).join(''),
    terminationMessage,
    problem,
  };
}

async function readKept(
  client: KubeClient,
  daemonSet: ExtendedDaemonSet,
  { revision, node, container, tailLines }: RolloutLogChoice,
): Promise<Pick<RolloutLogs, 'logs' | 'notes'>> {
  const { number, replicaSet } = findRevision(daemonSet, revision);
  const owner = (await readReplicaSets(client, partsOf(daemonSet))).find(
    ({ metadata }) => metadata.name === replicaSet,
  );
  const kept = owner && (await readKeptLogs(client, owner.metadata, number));
  const there = (kept?.logs ?? []).filter(
    log => log.node === (node ?? log.node),
  );
  refuseUnknown(
    container,
    there.map(log => log.container),
  );
  const logs = there
    .filter(log => log.container === (container ?? log.container))
    .map(log => fromKept(log, tailLines));
  const where = node ? ` on ${node}` : '';
  const none = `Revision ${number} has no pod${where}, and no log of one is kept.`;
  return { logs, notes: logs.length ? [] : [kept?.refusal?.message ?? none] };
}

/**
 * The logs of a revision's pods or, once those are gone, what the controller kept of them. It
 * takes the rights to list pods and replica sets, and to read logs.
 */
export async function readRolloutLogs(
  client: KubeClient,
  ref: ObjectRef,
  choice: RolloutLogChoice = {},
): Promise<RolloutLogs> {
  const daemonSet = await findRollout(client, ref);
  const { chosen, total } = await choosePods(client, daemonSet, choice);
  const revision =
    chosen[0]?.view.revision ?? findRevision(daemonSet, choice.revision).number;
  const about = { ...nameOf(daemonSet), revision };
  if (!total)
    return { ...about, ...(await readKept(client, daemonSet, choice)) };
  const logs = await Promise.all(chosen.map(p => readLive(client, p, choice)));
  const more = `These are ${chosen.length} of ${total} pods, those in trouble first. Name a node to see another.`;
  return {
    ...about,
    logs: logs.flat(),
    notes: total > MOST_PODS ? [more] : [],
  };
}
