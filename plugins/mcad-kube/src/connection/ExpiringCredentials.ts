import { ConfigError } from './ConfigError';
import type { Credentials, CredentialSource } from './Connection';

/** Credentials, and the time until which they may be used. */
export interface Issued {
  credentials: Credentials;
  expiresAt: number;
}

/** Keeps credentials until they expire or are refused. Concurrent callers share one fetch. */
export class ExpiringCredentials implements CredentialSource {
  private issued?: Issued;
  private fetching?: Promise<Credentials>;
  private canceller?: AbortController;

  /** @param failure - What is said before the cause when `issue` fails. */
  constructor(
    private readonly issue: (
      signal: AbortSignal,
      previous?: Credentials,
    ) => Promise<Issued>,
    private readonly failure?: string,
    readonly interactive = false,
  ) {}

  async get(): Promise<Credentials> {
    if (this.issued && Date.now() < this.issued.expiresAt) {
      return this.issued.credentials;
    }
    this.fetching ??= this.renew().finally(() => {
      this.fetching = undefined;
    });
    return this.fetching;
  }

  refused(credentials: Credentials): void {
    // A late 401 for the previous credentials says nothing about the present ones.
    if (this.issued?.credentials === credentials) this.issued.expiresAt = 0;
  }

  cancel(): void {
    this.canceller?.abort();
  }

  private async renew(): Promise<Credentials> {
    this.canceller = new AbortController();
    this.issued = await this.issue(
      this.canceller.signal,
      this.issued?.credentials,
    ).catch((error: Error) => {
      throw this.failure
        ? new ConfigError(`${this.failure}: ${error.message}`)
        : error;
    });
    return this.issued.credentials;
  }
}
