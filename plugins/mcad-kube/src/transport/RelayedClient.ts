import { setTimeout as sleep } from 'node:timers/promises';
import { isRecord } from '../objects';
import { ApiError, isApiError } from './ApiError';
import { KubeClient } from './KubeClient';
import type { CallOptions, KubeClientOptions, RawRequest } from './options';
import { Transport } from './Transport';

/** How long a watch has to be refused before its silence is looked into. */
const REFUSAL_MS = 1000;
/** How often the cluster is asked whether it is still there. */
const HEARTBEAT_MS = 5000;

/** A service that passes requests on to a cluster, with credentials of its own. */
export interface Relay {
  /** What stands for the API's root. */
  url: string;
  /** Asked for each request. They sign in to the relay, and name the cluster. */
  headers(): Promise<Record<string, string>>;
}

/** The cluster refuses with a Status. `{ error }` is the relay's own word that it got no further. */
function sortRefusal(status: number, body: unknown): ApiError {
  if (!isRecord(body) || !isRecord(body.error)) {
    return ApiError.fromResponse(status, body);
  }
  const kind = status === 401 || status === 403 ? 'Unauthorized' : 'Network';
  return new ApiError(kind, `the proxy says: ${body.error.message}`, {
    status,
  });
}

/**
 * A `KubeClient` behind a relay such as Backstage's Kubernetes proxy, which holds back a
 * watch's headers until its first event, and leaves a watch open when the cluster dies.
 */
export class RelayedClient extends KubeClient {
  private outage = new AbortController();
  private heartbeat?: NodeJS.Timeout;

  constructor(relay: Relay, options: Pick<KubeClientOptions, 'userAgent'>) {
    super(
      { server: relay.url, namespace: 'default', inCluster: false },
      options,
    );
    this.transport = new Transport(this.connection, {
      ...options,
      headers: () => relay.headers(),
      sortRefusal,
    });
  }

  override request<T = unknown>(request: RawRequest): Promise<T> {
    return this.noteOutage(request, super.request<T>(request));
  }

  override async stream(request: RawRequest, silenceMs: number) {
    // Its failure ends the watches, which report it.
    this.heartbeat ??= setInterval(
      () => void this.ping({}).catch(() => undefined),
      HEARTBEAT_MS,
    ).unref();
    const signal = AbortSignal.any(
      [this.outage.signal, request.signal ?? []].flat(),
    );
    const held = { ...request, signal, timeoutMs: silenceMs };
    const opening = this.noteOutage(held, super.stream(held, silenceMs));
    const settled = new AbortController();
    try {
      await Promise.race([opening, this.vouch(request, settled.signal)]);
    } finally {
      settled.abort();
    }
    return (async function* chunks() {
      yield* await opening;
    })();
  }

  override async close(): Promise<void> {
    clearInterval(this.heartbeat);
    await super.close();
  }

  /** A watch that is not refused, at a cluster that answers, is taken to be open. */
  private async vouch({ timeoutMs }: CallOptions, signal: AbortSignal) {
    await sleep(REFUSAL_MS, undefined, { signal });
    await this.ping({ timeoutMs, signal });
  }

  private ping(options: CallOptions) {
    return this.request({ ...options, method: 'GET', path: '/version' });
  }

  private async noteOutage<T>({ signal }: CallOptions, call: Promise<T>) {
    try {
      return await call;
    } catch (error) {
      if (isApiError(error, 'Network') && !signal?.aborted) {
        // The other watches are dead too, and would not be told.
        this.outage.abort(error);
        this.outage = new AbortController();
      }
      throw error;
    }
  }
}
