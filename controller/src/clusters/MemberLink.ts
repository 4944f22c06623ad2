// One set of credentials for one member: its connections, its caches and its pulse.
import {
  isApiError,
  WatchCache,
  type KubeClient,
  type WatchCacheOptions,
} from '@mcad/client';
import {
  APP_WRAPPERS,
  NAMESPACES,
  NODES,
  PODS,
  RESOURCE_QUOTAS,
  slimMetadata,
  slimNode,
  slimPod,
  wrapperKeyOfPod,
  type AppWrapper,
  type KubeObject,
  type Node,
  type Pod,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import { withoutLastApplied } from '../queue/WrapperCache';
import { pause } from '../runtime/signals';
import { MemberProbe, type Finding } from './MemberProbe';

const BETWEEN_PROBES_MS = { well: 2000, troubled: 500 };
/** One lost answer, or a watch that is opened again, is no outage. */
const HICCUP_MS = 2000;
const TIMER_SLACK_MS = 20;

export class MemberLink {
  readonly nodes: WatchCache<Node>;
  readonly pods: WatchCache<Pod>;
  readonly wrappers: WatchCache<AppWrapper>;
  readonly namespaces: WatchCache;
  readonly resourceQuotas: WatchCache<ResourceQuota>;
  /** From the latest probe that was answered. */
  finding?: Finding;
  private readonly caches: WatchCache[] = [];
  private readonly stopper = new AbortController();
  private probing?: Promise<void>;
  private probeError?: Error;
  private trouble?: { since: number; error: Error };
  /** The relisting after an outage, during which the watches may be open and yet dead. */
  private catchingUp?: Promise<void>;

  /** `onNews` is told whenever `isCurrent`, `outage` or `finding` may have changed. */
  constructor(
    readonly client: KubeClient,
    private readonly onNews: () => void,
  ) {
    this.nodes = this.follow(NODES, { transform: slimNode });
    this.pods = this.follow(PODS, {
      transform: slimPod,
      indexes: { wrapper: wrapperKeyOfPod },
    });
    this.wrappers = this.follow(APP_WRAPPERS, {
      transform: withoutLastApplied,
    });
    this.namespaces = this.follow(NAMESPACES, {
      transform: ({ metadata }) => ({ metadata: slimMetadata(metadata) }),
    });
    this.resourceQuotas = this.follow(RESOURCE_QUOTAS);
  }

  /** Whether the caches hold what is on the member now. */
  get isCurrent(): boolean {
    return (
      !!this.finding &&
      !this.probeError &&
      !this.catchingUp &&
      this.caches.every(cache => cache.connected)
    );
  }

  /** Set once it has been failing for longer than a hiccup. */
  get outage(): { since: number; error: Error } | undefined {
    const { trouble } = this;
    return trouble && Date.now() - trouble.since >= HICCUP_MS
      ? { ...trouble, error: this.probeError ?? trouble.error }
      : undefined;
  }

  start(): void {
    for (const cache of this.caches) cache.start();
    this.probing = this.keepProbing();
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await Promise.all(this.caches.map(cache => cache.stop()));
    await this.client.close();
    await this.probing;
  }

  private follow<T extends KubeObject>(
    type: ResourceType,
    options: WatchCacheOptions<T> = {},
  ): WatchCache<T> {
    const onError = (error: Error) => isApiError(error) && this.review(error);
    const cache = new WatchCache(this.client, type, { ...options, onError });
    cache.onConnectionChange(() => this.review());
    this.caches.push(cache as unknown as WatchCache);
    return cache;
  }

  private review(error?: Error): void {
    if (this.stopper.signal.aborted) return;
    if (this.isCurrent) this.trouble = undefined;
    else if (error && !this.trouble) {
      this.trouble = { since: Date.now(), error };
      // The next request may hang too, and bring no news for a long time.
      setTimeout(() => this.review(), HICCUP_MS + TIMER_SLACK_MS).unref();
    }
    // A server that is starting refuses for a moment, and so may hide what is lasting.
    if (this.trouble && isApiError(error) && !error.passing) {
      this.trouble.error = error;
    }
    this.onNews();
  }

  private async keepProbing(): Promise<void> {
    const { signal } = this.stopper;
    const probe = new MemberProbe(this.client);
    while (!signal.aborted) {
      try {
        this.finding = await probe.run();
        if (this.probeError && this.outage) this.catchUp();
        this.probeError = undefined;
      } catch (error) {
        this.probeError = error as Error;
      }
      this.review(this.probeError);
      await pause(
        BETWEEN_PROBES_MS[this.trouble ? 'troubled' : 'well'],
        signal,
      );
    }
  }

  private catchUp(): void {
    const relisted = Promise.all(this.caches.map(cache => cache.refresh()));
    const catchingUp = relisted.then(() => {
      if (this.catchingUp === catchingUp) this.catchingUp = undefined;
      this.review();
    });
    this.catchingUp = catchingUp;
  }
}
