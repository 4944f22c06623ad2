import type { LoggerService } from '@backstage/backend-plugin-api';
import type { KubeClient, WatchCacheOptions } from '@mcad/client';
import type { Health, PortalNotice, SignalTopic } from '@mcad/common';
import type { KubeObject, ResourceType } from '@mcad/core';
import { Feed } from './Feed';
import type { Observer } from './Observer';

/** What the caches of one cluster work with. */
export interface MirrorContext {
  cluster: string;
  client: KubeClient;
  logger: LoggerService;
  observer: Observer;
}

type AnyFeed = Pick<Feed<KubeObject>, 'health'> & {
  cache: Pick<
    Feed<KubeObject>['cache'],
    'start' | 'stop' | 'whenSynced' | 'type'
  >;
};

/** The caches of one half of mcad in one cluster: those of its main kind, and of the details. */
export abstract class Mirror {
  protected abstract readonly main: AnyFeed;
  protected abstract readonly details: AnyFeed[];
  protected stopped = false;

  constructor(
    protected readonly context: MirrorContext,
    private readonly topic: SignalTopic,
  ) {}

  /** A missing detail makes a notice, and does not make the half unhealthy. */
  get health(): Health {
    const { health } = this.main;
    const loading = this.details.find(
      feed => feed.health.state === 'Connecting',
    );
    return health.state === 'Ready' && loading ? loading.health : health;
  }

  /** The details that are missing or old, although the main kind is not. */
  get gaps(): PortalNotice[] {
    if (this.main.health.state !== 'Ready') return [];
    const gaps = this.details
      .filter(({ health }) => health.state !== 'Ready')
      .map(
        ({ health, cache }) =>
          `What is shown of ${cache.type.plural} may be incomplete. ${health.message}`,
      );
    const { cluster } = this.context;
    return [...new Set(gaps)].map(message => ({
      cluster,
      reason: 'Incomplete',
      message,
    }));
  }

  /** The details cost a cluster nothing until it has this half. */
  start(): void {
    this.main.cache.start();
    void this.main.cache.whenSynced().then(() => {
      if (!this.stopped) this.details.forEach(({ cache }) => cache.start());
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(
      [this.main, ...this.details].map(({ cache }) => cache.stop()),
    );
  }

  protected feed<T extends KubeObject>(
    type: ResourceType,
    options: WatchCacheOptions<T>,
  ): Feed<T> {
    const { client, cluster, logger } = this.context;
    return new Feed(client, type, options, ({ state, message }) => {
      const level = state === 'Ready' ? 'debug' : 'warn';
      logger[level](`The watch of ${type.plural} is ${state}`, {
        cluster,
        detail: message,
      });
      this.changed(undefined);
      this.changed(undefined, 'clusters');
    });
  }

  protected changed(namespace: string | undefined, topic = this.topic): void {
    const { cluster, observer } = this.context;
    observer.changed({ topic, cluster, namespace });
  }
}
