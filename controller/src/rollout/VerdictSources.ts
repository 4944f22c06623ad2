import {
  canaryQueries,
  controllerOf,
  keyOf,
  noteAnswer,
  sameJson,
  trueCondition,
  withNodes,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type Pod,
  type RolloutSnapshot,
} from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Options } from '../options/options';
import { askPrometheus } from './askPrometheus';
import { JobEnds } from './JobEnds';

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_SLEEP = 2 ** 31 - 1;

interface VerdictCaches {
  daemonSets: WatchCache<ExtendedDaemonSet>;
  replicaSets: WatchCache<ExtendedDaemonSetReplicaSet>;
  pods: WatchCache<Pod>;
}

type CanaryQuery = ReturnType<typeof canaryQueries>[number];

/** A roll-out that names verdicts. */
interface Watched {
  countsJobs?: boolean;
  queries: CanaryQuery[];
  readings: Map<string, ReturnType<typeof noteAnswer>>;
  polling: AbortController;
}

/** Gathers what verdicts need beside the caches. It does nothing while none is being judged. */
export class VerdictSources {
  private readonly watched = new Map<string, Watched>();
  private jobs?: JobEnds;
  private wake: (key: string) => void = () => {};

  constructor(
    private readonly options: Options,
    private readonly caches: VerdictCaches,
  ) {}

  /** For as long as this replica leads. Returns the way to stop. */
  start(wake: (key: string) => void): () => void {
    const { daemonSets, replicaSets } = this.caches;
    this.wake = wake;
    const subscriptions = [
      daemonSets.onChange((was, is) => {
        const either = is ?? was;
        if (either) this.follow(keyOf(either), is);
      }),
      // The queries begin when the evidence says that the wave is ready.
      replicaSets.onChange((was, is) => {
        if (was?.status?.evidence?.since === is?.status?.evidence?.since)
          return;
        for (const key of this.watched.keys())
          this.follow(key, daemonSets.get(key));
      }),
    ];
    for (const each of daemonSets.list()) this.follow(keyOf(each), each);
    return () => {
      subscriptions.forEach(unsubscribe => unsubscribe());
      for (const key of this.watched.keys()) this.follow(key, undefined);
    };
  }

  inputsFor(key: string): RolloutSnapshot['verdictInputs'] {
    const watched = this.watched.get(key);
    if (!watched) return undefined;
    const jobs = watched.countsJobs ? this.jobs : undefined;
    return {
      readings: watched.readings,
      jobEnds: jobs?.jobEnds,
      isJobRunning: jobs?.isJobRunning,
    };
  }

  private follow(key: string, daemonSet: ExtendedDaemonSet | undefined): void {
    const verdicts = daemonSet?.spec?.strategy?.canary?.verdicts;
    let watched = this.watched.get(key);
    if (daemonSet && verdicts) {
      const { canary } = daemonSet.status ?? {};
      const isDue = !canary || this.isWaveReady(daemonSet);
      const queries = isDue ? canaryQueries(daemonSet) : [];
      if (!watched || !sameJson(watched.queries, queries)) {
        watched?.polling.abort();
        watched = {
          queries,
          readings: new Map(),
          polling: new AbortController(),
        };
        for (const query of queries) void this.poll(daemonSet, query, watched);
      }
      watched.countsJobs = Boolean(canary && verdicts.jobFailures);
      this.watched.set(key, watched);
    } else {
      watched?.polling.abort();
      this.watched.delete(key);
    }
    this.followJobs();
  }

  private isWaveReady({ metadata, status }: ExtendedDaemonSet): boolean {
    const { replicaSet, revision, wave = 1 } = status?.canary ?? {};
    const key = `${metadata.namespace}/${replicaSet}`;
    const found = this.caches.replicaSets.get(key)?.status?.evidence;
    if (!found?.since) return false;
    return found.revision === revision && found.wave === wave;
  }

  private followJobs(): void {
    const counting = () =>
      [...this.watched].filter(([, each]) => each.countsJobs);
    if (counting().length) {
      this.jobs ??= new JobEnds(this.caches.pods, () =>
        counting().forEach(([key]) => this.wake(key)),
      );
    } else {
      this.jobs?.close();
      this.jobs = undefined;
    }
  }

  private async poll(
    daemonSet: ExtendedDaemonSet,
    query: CanaryQuery,
    { readings, polling: { signal } }: Watched,
  ): Promise<void> {
    while (!signal.aborted) {
      const at = Date.now();
      const answer = await this.ask(daemonSet, query, signal);
      if (signal.aborted) return;
      const before = readings.get(query.key);
      readings.set(query.key, noteAnswer(query, before, { at, answer }));
      this.wake(keyOf(daemonSet));
      const delay = Math.min(query.interval, LONGEST_SLEEP);
      await sleep(delay, undefined, { signal }).catch(() => {});
    }
  }

  private async ask(
    daemonSet: ExtendedDaemonSet,
    { query }: CanaryQuery,
    signal: AbortSignal,
  ) {
    const { namespace = '' } = daemonSet.metadata;
    const { prometheusUrl, privilegedRolloutNamespaces } = this.options;
    if (!privilegedRolloutNamespaces.includes(namespace)) {
      return `is not run: an admin has not listed the namespace ${namespace} in --privileged-rollout-namespaces`;
    }
    if (!prometheusUrl)
      return 'is not run: the controller has no --prometheus-url';
    const access = {
      url: prometheusUrl,
      tokenFile: this.options.prometheusTokenFile,
      caFile: this.options.prometheusCaFile,
    };
    if (daemonSet.status?.canary) return askPrometheus(access, query, signal);
    const nodes = this.updatedNodes(daemonSet);
    return nodes.length
      ? askPrometheus(access, withNodes(query, nodes), signal)
      : 'is not run: no node is updated yet';
  }

  /** The nodes on which the active revision is ready. */
  private updatedNodes({ metadata, status }: ExtendedDaemonSet): string[] {
    return this.caches.pods
      .list()
      .filter(
        pod =>
          pod.metadata.namespace === metadata.namespace &&
          controllerOf(pod)?.name === status?.activeReplicaSet &&
          trueCondition(pod.status?.conditions, 'Ready'),
      )
      .flatMap(({ spec }) => spec.nodeName ?? []);
  }
}
