import { APP_WRAPPERS, LEGACY_APP_WRAPPERS, type AppWrapper } from '@mcad/core';
import { isApiError, type KubeClient, type Selection } from '@mcad/kube';
import { LiveSource } from './LiveSource';

/** The wrappers of both groups, live. A legacy group that is refused is not asked for again. */
export class LiveWrappers {
  /** As of a `LiveSource`. */
  readonly firstAttempt: Promise<Error | void>;
  private readonly usual: LiveSource<AppWrapper>;
  private readonly legacy: LiveSource<AppWrapper>;

  constructor(client: KubeClient, selection: Selection) {
    this.usual = new LiveSource(client, APP_WRAPPERS, selection);
    this.legacy = new LiveSource(client, LEGACY_APP_WRAPPERS, selection);
    this.firstAttempt = Promise.all([
      this.usual.firstAttempt,
      this.legacy.firstAttempt.then(error =>
        isApiError(error, 'NotFound', 'Forbidden')
          ? this.legacy.cache.stop()
          : error,
      ),
    ]).then(([ofUsual, ofLegacy]) => ofUsual ?? ofLegacy);
  }

  get revision(): number {
    return this.usual.revision + this.legacy.revision;
  }

  get synced(): boolean {
    return this.usual.cache.synced;
  }

  get outage(): Error | undefined {
    return this.usual.outage ?? this.legacy.outage;
  }

  list(): AppWrapper[] {
    return [...this.usual.cache.list(), ...this.legacy.cache.list()];
  }

  async stop(): Promise<void> {
    await Promise.all([this.usual.cache.stop(), this.legacy.cache.stop()]);
  }
}
