import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isApiError, type KubeClient, type ObjectRef } from '@mcad/kube';
import {
  ContainerLog,
  loggedContainers,
  type LogLine,
} from '../logs/ContainerLog';
import { findRollout } from './findRollout';
import { choosePods, TAIL_LINES, type RolloutLogChoice } from './rolloutLogs';

const CHECK_EVERY_MS = 2000;
/** Other pods come to be the worst while earlier ones are still being read. */
const MOST_STREAMS = 20;

/** Options of `followRolloutLogs`. */
export interface RolloutFollowOptions extends RolloutLogChoice {
  signal: AbortSignal;
  onLine(line: LogLine): void;
  /** Is told once of each log that cannot be read. The others go on. */
  onProblem(message: string): void;
}

/** Follows the pods that `readRolloutLogs` would read, through restarts and replacements, until `signal` aborts. */
export async function followRolloutLogs(
  client: KubeClient,
  ref: ObjectRef,
  options: RolloutFollowOptions,
): Promise<void> {
  const { container, tailLines = TAIL_LINES, onLine } = options;
  const stopper = new AbortController();
  const signal = AbortSignal.any([options.signal, stopper.signal]);
  setMaxListeners(0, signal);
  const logs = new Map<string, ContainerLog>();
  const open = new Map<string, Promise<void>>();
  const told = new Set<string>();
  const tell = ({ message }: Error) => {
    if (!signal.aborted && !told.has(message)) options.onProblem(message);
    told.add(message);
  };

  async function openStreams() {
    const daemonSet = await findRollout(client, ref);
    const { chosen } = await choosePods(client, daemonSet, options);
    for (const { pod } of chosen) {
      const { namespace = '', name, uid } = pod.metadata;
      for (const status of loggedContainers(pod, { container })) {
        const key = `${uid}/${status.name}`;
        if (open.has(key) || open.size >= MOST_STREAMS) continue;
        const source = { namespace, pod: name, container: status.name };
        const log =
          logs.get(key) ??
          new ContainerLog(client, source, { tailLines }, onLine);
        logs.set(key, log);
        const reading = log.read({ follow: true, signal }).catch(tell);
        open.set(
          key,
          reading.finally(() => open.delete(key)),
        );
      }
    }
  }

  try {
    while (!signal.aborted) {
      await openStreams().catch(error => {
        if (!isApiError(error) || !error.passing) throw error;
        tell(error);
      });
      await sleep(CHECK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  } finally {
    stopper.abort();
    await Promise.all(open.values());
  }
}
