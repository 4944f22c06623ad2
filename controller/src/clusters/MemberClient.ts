import {
  ApiError,
  isApiError,
  KubeClient,
  type Connection,
  type CredentialSource,
  type KubeClientOptions,
  type RawRequest,
  type WatchEvent,
  type WatchOptions,
} from '@mcad/kube';
import type { ResourceType } from '@mcad/core';

/** Of an answer that is no Status, only the start is quoted, which may cut a token in two. */
const TELLTALE_LENGTH = 12;
const TOKENS_KEPT = 4;

/** The credentials that have been sent, so that they can be taken out of what comes back. */
class Secrets {
  private readonly known = new Set<string>();

  watch(source: CredentialSource | undefined): CredentialSource | undefined {
    return (
      source && {
        get: async () => {
          const credentials = await source.get().catch(() => {
            // A plugin's own words may hold anything.
            throw new Error(
              'its credential plugin or file gave no credentials',
            );
          });
          this.note(credentials.authorization?.replace(/^\w+ /, ''));
          return credentials;
        },
        refused: credentials => source.refused?.(credentials),
        cancel: () => source.cancel?.(),
      }
    );
  }

  /** The same error without them, and without a cause that may hold a request. */
  readonly hide = (error: unknown): unknown => {
    if (!isApiError(error)) return error;
    const { status, retryAfterMs, denial } = error;
    const causes = error.causes.map(({ reason, message, field }) => ({
      reason: reason && this.without(reason),
      message: message && this.without(message),
      field: field && this.without(field),
    }));
    return new ApiError(error.kind, this.without(error.message), {
      status,
      reason: error.reason && this.without(error.reason),
      denial: denial && this.without(denial),
      retryAfterMs,
      causes,
    });
  };

  private without(text: string): string {
    return [...this.known].reduce((rest, secret) => {
      const start = rest.indexOf(secret.slice(0, TELLTALE_LENGTH));
      return start < 0 ? rest : `${rest.slice(0, start)}[hidden]`;
    }, String(text));
  }

  private note(secret: string | undefined): void {
    if (secret) this.known.add(secret);
    const [oldest = ''] = this.known;
    if (this.known.size > TOKENS_KEPT) this.known.delete(oldest);
  }
}

/** A client whose errors may go into a log or a status, even if a proxy echoes the request. */
export class MemberClient extends KubeClient {
  private readonly secrets: Secrets;

  constructor(connection: Connection, options: KubeClientOptions) {
    const secrets = new Secrets();
    const credentials = secrets.watch(connection.credentials);
    super({ ...connection, credentials }, options);
    this.secrets = secrets;
  }

  override request<T>(request: RawRequest): Promise<T> {
    return this.discreetly(super.request<T>(request));
  }

  override async watch<T>(
    type: ResourceType,
    options: WatchOptions,
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    return this.discreetEvents(
      await this.discreetly(super.watch<T>(type, options)),
    );
  }

  /** An open watch can still end in an `ERROR` event. */
  private async *discreetEvents<T>(events: AsyncIterable<T>) {
    try {
      yield* events;
    } catch (error) {
      throw this.secrets.hide(error);
    }
  }

  private discreetly<T>(call: Promise<T>): Promise<T> {
    return call.catch(error => {
      throw this.secrets.hide(error);
    });
  }
}
