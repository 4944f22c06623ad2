import { setTimeout as sleep } from 'node:timers/promises';
import {
  canaryQueries,
  controllerOf,
  keyOf,
  noteAnswer,
  sameJson,
  trueCondition,
  withNodes,
  type CanaryQuery,
  type ExtendedDaemonSet,
  type ExtendedDaemonSetReplicaSet,
  type Node,
  type Pod,
  type QueryReading,
  type VerdictInputs,
} from '@mcad/core';
import type { WatchCache } from '@mcad/kube';
import type { Options } from '../options/options';
import { askPrometheus } from './askPrometheus';
import { JobLedger } from './JobLedger';

/** A longer delay overflows a timer, which then fires at once. */
const LONGEST_SLEEP = 2 ** 31 - 1;

interface Caches {
  daemonSets: WatchCache<ExtendedDaemonSet>;
  replicaSets: WatchCache<ExtendedDaemonSetReplicaSet>;
  pods: WatchCache<Pod>;
  nodes: WatchCache<Node>;
}

/** A roll-out that names verdicts. */
interface Watched {
  countsJobs: boolean;
  queries: CanaryQuery[];
  readings: Map<string, QueryReading>;
  polling: AbortController;
}

const verdictsOf = (daemonSet?: ExtendedDaemonSet) =>
  daemonSet?.spec?.strategy?.canary?.verdicts;

/** What verdicts read of a node. A heartbeat changes none of it. */
const healthOf = (node?: Node) => [node?.status, node?.metadata.annotations];

/** Gathers what verdicts need beside the caches. It does nothing while none is being judged. */
export class VerdictSources {
  private readonly watched = new Map<string, Watched>();
  private ledger?: JobLedger;
  private wake: (key: string) => void = () => {};

  constructor(
    private readonly options: Options,
    private readonly caches: Caches,
  ) {}

  /** For one term as leader. Returns the way to stop. */
  start(wake: (key: string) => void): () => void {
    const { daemonSets, replicaSets, nodes } = this.caches;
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
      nodes.onChange((was, is) => this.onNode(was, is)),
    ];
    for (const each of daemonSets.list()) this.follow(keyOf(each), each);
    return () => {
      subscriptions.forEach(unsubscribe => unsubscribe());
      for (const key of this.watched.keys()) this.follow(key, undefined);
    };
  }

  inputsFor(key: string): VerdictInputs | undefined {
    const watched = this.watched.get(key);
    if (!watched) return undefined;
    const ledger = watched.countsJobs ? this.ledger : undefined;
    return {
      readings: watched.readings,
      jobEnds: ledger?.jobEnds,
      isJobRunning: ledger?.isJobRunning,
    };
  }

  private onNode(was?: Node, is?: Node): void {
    if (sameJson(healthOf(was), healthOf(is))) return;
    for (const each of this.caches.daemonSets.list()) this.wake(keyOf(each));
  }

  private follow(key: string, daemonSet: ExtendedDaemonSet | undefined): void {
    const verdicts = verdictsOf(daemonSet);
    const before = this.watched.get(key);
    if (daemonSet && verdicts) {
      const { canary } = daemonSet.status ?? {};
      const queries =
        !canary || this.isWaveReady(daemonSet) ? canaryQueries(daemonSet) : [];
      const countsJobs = Boolean(canary && verdicts.jobFailures);
      const isSame = before && sameJson(before.queries, queries);
      if (!isSame) before?.polling.abort();
      const watched = isSame ? before : this.begin(daemonSet, queries);
      this.watched.set(key, { ...watched, countsJobs });
    } else if (before) {
      before.polling.abort();
      this.watched.delete(key);
    } else return;
    this.keepLedger();
  }

  private isWaveReady({ metadata, status }: ExtendedDaemonSet): boolean {
    const { replicaSet, revision, wave = 1 } = status?.canary ?? {};
    const { evidence } =
      this.caches.replicaSets.get(`${metadata.namespace}/${replicaSet}`)
        ?.status ?? {};
    return Boolean(
      evidence?.since &&
      evidence.revision === revision &&
      evidence.wave === wave,
    );
  }

  private keepLedger(): void {
    const counting = () =>
      [...this.watched].filter(([, each]) => each.countsJobs);
    if (counting().length) {
      this.ledger ??= new JobLedger(this.caches.pods, () =>
        counting().forEach(([key]) => this.wake(key)),
      );
    } else {
      this.ledger?.close();
      this.ledger = undefined;
    }
  }

  private begin(daemonSet: ExtendedDaemonSet, queries: CanaryQuery[]) {
    const readings = new Map<string, QueryReading>();
    const watched = { queries, readings, polling: new AbortController() };
    for (const query of queries) void this.poll(daemonSet, query, watched);
    return watched;
  }

  private async poll(
    daemonSet: ExtendedDaemonSet,
    query: CanaryQuery,
    { readings, polling: { signal } }: Pick<Watched, 'readings' | 'polling'>,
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
