// One set of credentials for one member: its connections, its caches and its pulse.
import {
  isApiError,
  NAMESPACES,
  NATIVE_DAEMON_SETS,
  NODES,
  PODS,
  RESOURCE_QUOTAS,
  WatchCache,
  type KubeClient,
  type WatchCacheOptions,
} from '@mcad/kube';
import {
  APP_WRAPPERS,
  DEVICE_TYPES,
  EXTENDED_DAEMON_SETS,
  ROLLOUT_REPLICA_SETS,
  ROLLOUT_SETTINGS,
  slimDeviceObject,
  slimMetadata,
  slimNode,
  slimPod,
  wrapperKeyOfPod,
  type AppWrapper,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type ExtendedDaemonsetSetting,
  type KubeObject,
  type NativeDaemonSet,
  type Node,
  type Pod,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';
import type { AgentCaches } from '../queue/admission/NodeFeed';
import { withoutLastApplied } from '../queue/caches/StoredWrappers';
import { pause } from '../runtime/signals';
import { MemberProbe, type ProbeResult } from './MemberProbe';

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
  readonly agents: AgentCaches;
  readonly devices: WatchCache<KubeObject>[];
  /** From the latest probe that was answered. */
  finding?: ProbeResult;
  private readonly caches: WatchCache[] = [];
  /** Those of kinds that the member does not serve, or does not show us. */
  private readonly absent = new Set<object>();
  private readonly stopper = new AbortController();
  private probing?: Promise<void>;
  private probeError?: Error;
  private trouble?: { since: number; error: Error };
  /** Each cache's relisting after an outage, during which its watch may be open and yet dead. */
  private readonly catchingUp = new Map<WatchCache, Promise<void>>();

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
    this.devices = DEVICE_TYPES.map(type =>
      this.followIfThere(type, slimDeviceObject(type)),
    );
    this.agents = {
      daemonSets: this.followIfThere<NativeDaemonSet>(NATIVE_DAEMON_SETS),
      rollouts: this.followIfThere<ExtendedDaemonSet>(EXTENDED_DAEMON_SETS),
      replicaSets:
        this.followIfThere<ExtendedDaemonSetReplicaSet>(ROLLOUT_REPLICA_SETS),
      settings: this.followIfThere<ExtendedDaemonsetSetting>(ROLLOUT_SETTINGS),
    };
  }

  /** Whether the caches hold what is on the member now. */
  get isCurrent(): boolean {
    return (
      !!this.finding &&
      !this.probeError &&
      this.caches.every(
        cache =>
          this.absent.has(cache) ||
          (cache.connected && !this.catchingUp.has(cache)),
      )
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
    const cache = new WatchCache(this.client, type, { onError, ...options });
    cache.onConnectionChange(() => {
      this.absent.delete(cache);
      this.review();
    });
    this.caches.push(cache as unknown as WatchCache);
    return cache;
  }

  /** Without these the hub may choose a member in vain, whose own queue then turns the copy down. */
  private followIfThere<T extends KubeObject>(
    type: ResourceType,
    transform?: (object: T) => T,
  ) {
    const cache: WatchCache<T> = this.follow<T>(type, {
      transform,
      onError: error => {
        const isAbsent = isApiError(error, 'Forbidden', 'NotFound');
        if (isAbsent) this.absent.add(cache);
        if (isApiError(error)) this.review(isAbsent ? undefined : error);
      },
    });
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
    const { catchingUp } = this;
    for (const cache of this.caches) {
      const relisted = cache.refresh().then(() => {
        if (catchingUp.get(cache) === relisted) catchingUp.delete(cache);
        this.review();
      });
      catchingUp.set(cache, relisted);
    }
  }
}
