import { lastBytes, locateRun, type ContainerRun, type Pod } from '@mcad/core';
import {
  backoffDelay,
  isApiError,
  readPodLog,
  type KubeClient,
} from '@mcad/kube';
import { pause } from '../runtime/signals';

/** @limit Lines of a kept log. */
const KEPT_LINES = 200;
const TIMEOUT_MS = 5000;
const MOST_READS = 3;
const LIMIT_BYTES = 512 * 1024;
/** A runtime splits lines at 16 KiB, so this many are always within the limit. */
const FEWER_LINES = 20;
const LONGEST_PROBLEM = 300;
/** A kubelet says this with status 200. */
const RECLAIMED = /^unable to retrieve container logs for \S+\s*$/;
const GONE = { problem: 'The container was gone before its log was read.' };

export interface LogEndSource {
  client: KubeClient;
  namespace?: string;
  /** The pod of that name, as the cache has it now. */
  pod(): Pod | undefined;
  signal: AbortSignal;
}

function problemOf(error: unknown) {
  if (!isApiError(error)) throw error;
  return error.kind === 'NotFound'
    ? GONE
    : { problem: error.message.slice(0, LONGEST_PROBLEM).toWellFormed() };
}

/** The last lines of one run, or why they cannot be had. */
export async function readLogEnd(
  { client, namespace, pod, signal }: LogEndSource,
  run: ContainerRun,
): Promise<{ text?: string; problem?: string }> {
  const locate = () => {
    const present = pod();
    return present && locateRun(present, run);
  };
  const { pod: name, container } = run.end;
  let tailLines = KEPT_LINES;
  let last: { text?: string; problem?: string } = GONE;
  for (let reads = 0; reads < MOST_READS; reads++) {
    const where = locate() ?? 'gone';
    if (where === 'gone') break;
    try {
      const previous = where === 'previous' || undefined;
      const limits = { limitBytes: LIMIT_BYTES, timeoutMs: TIMEOUT_MS, signal };
      const query = { container, previous, tailLines, ...limits };
      const log = await readPodLog(client, { namespace, name }, query);
      // It has restarted meanwhile, so this may be the next run's.
      if ((locate() ?? where) !== where) continue;
      if (RECLAIMED.test(log.text)) return GONE;
      last = { text: lastBytes(log.text) };
      // The limit cuts off the latest lines, which are those that matter.
      if (!log.truncated) break;
      tailLines = FEWER_LINES;
    } catch (error) {
      last = problemOf(error);
      if (isApiError(error, 'NotFound', 'Forbidden')) break;
      // These are the API server's own troubles, which pass. A kubelet's come as other errors.
      if (isApiError(error, 'Throttled', 'Network'))
        await pause(
          Math.min(backoffDelay(reads + 2, error), TIMEOUT_MS),
          signal,
        );
    }
  }
  return last;
}
