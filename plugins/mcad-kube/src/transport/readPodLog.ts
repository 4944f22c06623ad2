import type { KubeClient } from './KubeClient';
import type { CallOptions, ObjectRef, RawRequest } from './options';
import { objectTarget } from './paths';

const PODS = {
  group: '',
  version: 'v1',
  kind: 'Pod',
  plural: 'pods',
  namespaced: true,
};
const TIMESTAMP = /(?<=^|\n)\d{4}-\d\d-\d\dT[\d:.]*(?:Z|[+-][\d:]+) /g;

/** Which part of a pod's log to read. */
export interface PodLogOptions extends CallOptions {
  container: string;
  tailLines: number;
  limitBytes: number;
  previous?: boolean;
}

/** The request for a container's log, with a timestamp before each line. */
export const podLogRequest = (
  pod: ObjectRef,
  query: RawRequest['query'],
): RawRequest => ({
  ...objectTarget(PODS, pod, 'log'),
  method: 'GET',
  accept: '*/*',
  // With timestamps, a log that is one JSON value is not taken for the API's own answer.
  query: { ...query, timestamps: true },
});

/** The last lines of a container's log. If they are over the limit, the latest are cut off. */
export async function readPodLog(
  client: KubeClient,
  pod: ObjectRef,
  { signal, timeoutMs, ...query }: PodLogOptions,
): Promise<{ text: string; truncated: boolean }> {
  const request = { ...podLogRequest(pod, query), signal, timeoutMs };
  const answer = await client.request<string | undefined>(request);
  const stamped = String(answer ?? '');
  return {
    text: stamped.replace(TIMESTAMP, ''),
    truncated: Buffer.byteLength(stamped) >= query.limitBytes,
  };
}
