import type {
  AuthService,
  DiscoveryService,
  LoggerService,
  RootConfigService,
} from '@backstage/backend-plugin-api';
import { backoffDelay } from '@mcad/client';
import type { PortalNotice } from '@mcad/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { WatchedCluster } from './WatchedCluster';
import type { ClusterSource } from './ClusterSource';
import { configuredClusters } from './configuredClusters';
import { kubernetesPluginClusters } from './kubernetesPluginClusters';
import type { CacheObserver } from './CacheObserver';

const REFRESH_MS = 30_000;
/** Plugins start side by side, so the first refusals say nothing. */
const QUIET_FAILURES = 6;

interface ClusterServices {
  auth: AuthService;
  config: RootConfigService;
  discovery: DiscoveryService;
  logger: LoggerService;
}

/** Every cluster that the portal knows, from `mcad.clusters` and from the Kubernetes plugin. */
export class Clusters {
  /** Throws when `mcad.clusters` is wrong. */
  static fromConfig(
    services: ClusterServices,
    observer: CacheObserver,
  ): Clusters {
    const configured = configuredClusters(services.config);
    return new Clusters(services, observer, configured);
  }

  private readonly byName = new Map<string, WatchedCluster>();
  private readonly stopper = new AbortController();
  private following?: Promise<void>;
  private discoveryTrouble?: PortalNotice;

  private constructor(
    private readonly services: ClusterServices,
    private readonly observer: CacheObserver,
    private readonly configured: ClusterSource[],
  ) {}

  /** Why clusters may be missing from the list. */
  get notices(): PortalNotice[] {
    if (this.discoveryTrouble) return [this.discoveryTrouble];
    if (this.byName.size) return [];
    const message =
      "No cluster is configured. An admin can add one to mcad.clusters, or to Backstage's Kubernetes plugin.";
    return [{ reason: 'NoClusters', message }];
  }

  get(name: string): WatchedCluster | undefined {
    return this.byName.get(name);
  }

  /** By name. */
  list(): WatchedCluster[] {
    return [...this.byName.values()].sort((a, b) =>
      a.name.localeCompare(b.name),
    );
  }

  /** Returns at once: no cluster holds up the backend's start. */
  start(): void {
    const { config } = this.services;
    this.configured.forEach(source => this.add(source));
    if (
      config.getOptionalBoolean('mcad.useKubernetesPlugin') ??
      !config.has('mcad.clusters')
    ) {
      this.following = this.followKubernetesPlugin();
    }
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await this.following;
    await Promise.all(this.list().map(cluster => cluster.stop()));
  }

  private add(source: ClusterSource) {
    if (this.byName.has(source.name)) return;
    this.byName.set(
      source.name,
      new WatchedCluster(source, this.services.logger, this.observer),
    );
  }

  private async keepOnly(sources: ClusterSource[]) {
    sources.forEach(source => this.add(source));
    const names = new Set(sources.map(({ name }) => name));
    for (const cluster of this.list().filter(({ name }) => !names.has(name))) {
      this.byName.delete(cluster.name);
      for (const topic of ['clusters', 'wrappers', 'rollouts'] as const) {
        this.observer.changed({ topic, cluster: cluster.name });
      }
      await cluster.stop();
    }
  }

  private async followKubernetesPlugin() {
    const { signal } = this.stopper;
    this.discoveryTrouble = {
      reason: 'Connecting',
      message: "Backstage's Kubernetes plugin has not listed its clusters yet.",
    };
    for (let failures = 0; !signal.aborted;) {
      let delay = REFRESH_MS;
      try {
        const found = await kubernetesPluginClusters(this.services, signal);
        this.discoveryTrouble = undefined;
        failures = 0;
        await this.keepOnly([...this.configured, ...found]);
      } catch (error) {
        if (++failures === QUIET_FAILURES) this.reportDiscovery(error as Error);
        delay = backoffDelay(failures, undefined, { maxMs: 10_000 });
      }
      await sleep(delay, undefined, { signal }).catch(() => undefined);
    }
  }

  private reportDiscovery(error: Error) {
    const message = `Backstage's Kubernetes plugin does not list its clusters (${error.message}). An admin can install it, or use mcad.clusters.`;
    this.discoveryTrouble = { reason: 'NoKubernetesPlugin', message };
    this.services.logger.warn(message);
  }
}
