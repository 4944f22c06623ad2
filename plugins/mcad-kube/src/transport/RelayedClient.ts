import { isRecord, type ApiObject, type ApiResource } from '../objects';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request as sendRequest } from 'undici';
import { ApiError, isApiError } from './ApiError';
import { KubeClient } from './KubeClient';
import { networkError } from './networkError';
import type {
  CallOptions,
  KubeClientOptions,
  RawRequest,
  WatchEvent,
  WatchOptions,
} from './options';
import { jsonOrText } from './parseJson';
import { listPath, withQuery } from './paths';
import { watchEvents } from './watchEvents';

const TIMEOUT_MS = 30_000;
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
function refusal(status: number, body: unknown): ApiError {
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
  private readonly agent = new Agent({ allowH2: false });
  private outage = new AbortController();
  private heartbeat?: NodeJS.Timeout;

  constructor(
    private readonly relay: Relay,
    private readonly options: Pick<KubeClientOptions, 'userAgent'>,
  ) {
    super(
      { server: relay.url, namespace: 'default', inCluster: false },
      options,
    );
  }

  override async request<T = unknown>(request: RawRequest): Promise<T> {
    const body = await this.send(request, request.timeoutMs ?? TIMEOUT_MS);
    const text = await body.text().catch(error => {
      throw this.failure(request, error);
    });
    return jsonOrText(text) as T;
  }

  override async watch<T = ApiObject>(
    type: ApiResource,
    options: WatchOptions,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    const { labelSelector, fieldSelector, resourceVersion, timeoutSeconds } =
      options;
    const request: RawRequest = {
      method: 'GET',
      path: listPath(type, options.namespace),
      query: {
        ...{ labelSelector, fieldSelector, resourceVersion, timeoutSeconds },
        watch: true,
        allowWatchBookmarks: true,
      },
      signal: AbortSignal.any(
        [this.outage.signal, options.signal ?? []].flat(),
      ),
    };
    // Its failure ends the watches, which report it.
    this.heartbeat ??= setInterval(
      () => void this.ping({}).catch(() => undefined),
      HEARTBEAT_MS,
    ).unref();
    const opening = this.send(request, options.silenceMs);
    const settled = new AbortController();
    try {
      await Promise.race([opening, this.vouch(options, settled.signal)]);
    } finally {
      settled.abort();
    }
    return watchEvents<T>(this.chunks(request, opening));
  }

  override async close(): Promise<void> {
    clearInterval(this.heartbeat);
    await Promise.all([this.agent.destroy(), super.close()]);
  }

  /** A watch that is not refused, at a cluster that answers, is taken to be open. */
  private async vouch({ timeoutMs }: WatchOptions, signal: AbortSignal) {
    await sleep(REFUSAL_MS, undefined, { signal });
    await this.ping({ timeoutMs, signal });
  }

  private ping(options: CallOptions) {
    return this.request({ ...options, method: 'GET', path: '/version' });
  }

  private async *chunks(
    request: RawRequest,
    opening: Promise<AsyncIterable<Buffer>>,
  ) {
    try {
      yield* await opening;
    } catch (error) {
      throw isApiError(error) ? error : this.failure(request, error);
    }
  }

  private async send(request: RawRequest, silenceMs: number) {
    const { method, signal, accept, contentType } = request;
    const url = this.relay.url + withQuery(request);
    try {
      const { statusCode, body } = await sendRequest(url, {
        dispatcher: this.agent,
        method,
        signal,
        body: JSON.stringify(request.body),
        headers: {
          ...(await this.relay.headers()),
          'user-agent': this.options.userAgent,
          accept: accept ?? 'application/json',
          'content-type': contentType ?? 'application/json',
        },
        idempotent: method === 'GET',
        headersTimeout: silenceMs,
        bodyTimeout: silenceMs,
      });
      if (statusCode < 300) return body;
      throw refusal(statusCode, jsonOrText(await body.text()));
    } catch (error) {
      if (isApiError(error, 'Network') && !signal?.aborted) {
        // The other watches are dead too, and would not be told.
        this.outage.abort(error);
        this.outage = new AbortController();
      }
      throw isApiError(error) ? error : this.failure(request, error);
    }
  }

  private failure({ signal }: RawRequest, error: unknown): unknown {
    return signal?.aborted
      ? signal.reason
      : networkError(this.connection, error);
  }
}
