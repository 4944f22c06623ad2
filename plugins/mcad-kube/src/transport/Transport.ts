import { setMaxListeners } from 'node:events';
import type { Dispatcher } from 'undici';
import type { Connection, Credentials } from '../connection/Connection';
import { ApiError, isApiError } from './ApiError';
import { Cancellation } from './Cancellation';
import { impersonationHeaders } from './impersonationHeaders';
import { networkError } from './networkError';
import type { KubeClientOptions, RawRequest, RequestReport } from './options';
import { jsonOrText } from './parseJson';
import { withQuery } from './paths';
import { Pools } from './Pools';

const DEFAULT_TIMEOUT_MS = 30_000;
const VERBS = {
  GET: 'get',
  POST: 'create',
  PUT: 'update',
  PATCH: 'patch',
  DELETE: 'delete',
} as const;

type Response = Dispatcher.ResponseData;

/** One request on its way. */
interface Call {
  request: RawRequest;
  cancellation: Cancellation;
  /** Set for a stream: how long its body may be silent. */
  silenceMs?: number;
}

const isWrite = ({ method, readOnly }: RawRequest) =>
  method !== 'GET' && !readOnly;

/** Each is `299 - "TEXT"`, in UTF-8. A proxy may join several in one header. */
function warningsIn({ headers }: Response): string[] {
  const all = Buffer.from(String(headers.warning), 'latin1').toString();
  return [...all.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(
    ([, text = '']) => text.replace(/\\(.)/g, '$1'),
  );
}

/** Sends authenticated HTTP requests, and turns every failure into an `ApiError`. */
export class Transport {
  private readonly pools: Pools;
  private readonly closed = new AbortController();
  private readonly origin: string;
  private readonly pathPrefix: string;
  private readonly commonHeaders: Record<string, string | string[]>;

  constructor(
    private readonly connection: Connection,
    private readonly options: KubeClientOptions & {
      /** For a relay, which has its own way to sign in, and its own errors. */
      headers?(): Promise<Record<string, string>>;
      sortRefusal?: typeof ApiError.fromResponse;
    },
  ) {
    const { origin, pathname } = new URL(connection.server);
    this.origin = origin;
    this.pathPrefix = pathname.replace(/\/+$/, '');
    this.pools = new Pools(connection);
    this.commonHeaders = {
      'user-agent': options.userAgent,
      ...impersonationHeaders(connection.impersonation),
    };
    setMaxListeners(0, this.closed.signal);
  }

  /** Gives the answer's JSON. An answer that was not asked for as JSON may be text. */
  async request(request: RawRequest): Promise<unknown> {
    const call = { request, cancellation: new Cancellation() };
    try {
      return await this.reported(request, async () =>
        this.readAnswer(call, await this.open(call)),
      );
    } finally {
      call.cancellation.release();
    }
  }

  /** Resolves once the server has accepted the request. The caller has to iterate the body. */
  async stream(
    request: RawRequest,
    silenceMs: number,
  ): Promise<AsyncIterable<Buffer>> {
    const call = { request, cancellation: new Cancellation(), silenceMs };
    try {
      const { body } = await this.reported(request, () => this.open(call));
      call.cancellation.clearDeadline();
      return this.chunks(call, body);
    } catch (error) {
      call.cancellation.release();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.closed.abort(new ApiError('Network', 'the client was closed'));
    this.connection.credentials?.cancel?.();
    await this.pools.destroy();
  }

  private async reported<T>(request: RawRequest, send: () => Promise<T>) {
    const started = performance.now();
    const report = (outcome: RequestReport['outcome']) =>
      this.options.onRequest?.({
        verb: request.verb ?? VERBS[request.method],
        resource: request.resource ?? 'other',
        isWrite: isWrite(request),
        outcome,
        seconds: (performance.now() - started) / 1000,
      });
    const result = await send().catch(error => {
      if (isApiError(error)) report(error.kind);
      throw error;
    });
    report('ok');
    return result;
  }

  /** Gives a response of status 2xx, whose body is yet to be read. */
  private async open(call: Call): Promise<Response> {
    call.cancellation.follow(call.request.signal);
    call.cancellation.follow(this.closed.signal);
    this.startDeadline(call);
    const credentials = await this.credentials(call);
    try {
      return await this.send(call, credentials);
    } catch (error) {
      if (!isApiError(error) || error.status !== 401) throw error;
      // A request that was not authenticated did nothing, so even a write may be repeated.
      this.connection.credentials?.refused?.(credentials);
      const renewed = await this.credentials(call);
      const unchanged =
        renewed.authorization === credentials.authorization &&
        renewed.cert === credentials.cert;
      if (unchanged) throw error;
      return this.send(call, renewed);
    }
  }

  private startDeadline({ request, cancellation }: Call) {
    const limit =
      request.timeoutMs ?? this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    cancellation.setDeadline(
      limit,
      () =>
        new ApiError(
          'Timeout',
          `${this.connection.server} did not answer within ${limit / 1000}s`,
        ),
    );
  }

  private async credentials(call: Call): Promise<Credentials> {
    const source = this.connection.credentials;
    if (!source) return {};
    if (source.interactive) call.cancellation.clearDeadline();
    const credentials = await call.cancellation.race(() =>
      source.get().catch((cause: Error) => {
        throw new ApiError('Unauthorized', cause.message, { cause });
      }),
    );
    if (source.interactive) this.startDeadline(call);
    return credentials;
  }

  private async send(call: Call, credentials: Credentials): Promise<Response> {
    const { request, cancellation, silenceMs } = call;
    const { method, accept, contentType = 'application/json' } = request;
    const body = JSON.stringify(request.body) as string | undefined;
    const path = this.pathPrefix + withQuery(request);
    if (isWrite(request)) cancellation.follow(this.options.beforeWrite?.());
    const response = await this.overNetwork(call, async () =>
      this.pools.get(silenceMs ? 'watches' : 'requests', credentials).request({
        origin: this.origin,
        method,
        path,
        body,
        headers: {
          ...this.commonHeaders,
          accept: accept ?? 'application/json',
          authorization: credentials.authorization,
          ...(this.options.headers && (await this.options.headers())),
          'content-type': body && contentType,
        },
        signal: cancellation.signal,
        // undici may resend what it takes to be idempotent, such as a PUT or a DELETE.
        idempotent: method === 'GET',
        // It would also close the connection after each DELETE that has a body.
        reset: false,
        headersTimeout: 0,
        bodyTimeout: silenceMs ?? 0,
      }),
    );
    if (request.onWarning) warningsIn(response).forEach(request.onWarning);
    if (response.statusCode < 300) return response;
    throw (this.options.sortRefusal ?? ApiError.fromResponse)(
      response.statusCode,
      jsonOrText(await this.overNetwork(call, () => response.body.text())),
      response.headers['retry-after']?.toString(),
    );
  }

  private async readAnswer(call: Call, response: Response): Promise<unknown> {
    const text = await this.overNetwork(call, () => response.body.text());
    if (response.statusCode === 204) return undefined;
    const answer = jsonOrText(text);
    const wantsJson = call.request.accept?.includes('json') ?? true;
    if (!wantsJson || typeof answer !== 'string') return answer;
    throw new ApiError(
      'Server',
      `${this.connection.server} did not answer in JSON: is it a Kubernetes API server?`,
      { status: response.statusCode },
    );
  }

  private async *chunks(call: Call, body: Response['body']) {
    try {
      yield* body as AsyncIterable<Buffer>;
    } catch (error) {
      throw this.failure(call, error);
    } finally {
      call.cancellation.release();
    }
  }

  private overNetwork<T>(call: Call, start: () => Promise<T>): Promise<T> {
    return call.cancellation.race(start).catch(error => {
      throw this.failure(call, error);
    });
  }

  private failure({ cancellation: { signal } }: Call, error: unknown): unknown {
    return signal.aborted
      ? signal.reason
      : networkError(this.connection, error);
  }
}
