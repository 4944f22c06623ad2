// Turns pods and wrappers into a meter's runs and waits. Pods give the times and the amounts,
// and their wrapper's attempt says whose they are.
import type { AppWrapper } from '../../appwrapper/api';
import {
  podKeyOfWrapper,
  readWrapper,
  wrapperKeyOfPod,
  type Wrapper,
} from '../../appwrapper/model';
import { hasPodEnded, sameJson, sharedAnswers, type Pod } from '../../kube';
import { NO_FLAVOR } from '../../placement';
import type { QuotaNode } from '../../quota/forest';
import { OWN_CLUSTER } from '../../scheduler';
import { wholeSeconds } from '../../usage/days';
import { Meter, type MeteredRun, type UsageLoss } from '../../usage/Meter';
import type { UsageAccount } from '../../usage/rows';
import type { ClusterState } from '../ClusterState';
import type { QueueContext } from '../context';
import { ownerlessRemains } from '../leavingWorkloads';
import { leavesOfRunning, namesOfLeaves } from '../quotaLeaves';
import { endsOfAttempt, lossOfAttempt, waitOfAttempt } from './attemptUse';
import {
  amountsOfPod,
  endOfContainers,
  lastSignOfLife,
  outcomeOfPod,
  startOfPod,
} from './podUse';

/** A pod's claims may come into sight after it. Within this, new amounts correct the old ones. */
const CORRECTION_MS = 5000;

/** What its pods need to know of it, also after its wrapper has gone. */
interface MeteredAttempt {
  admittedAt: number;
  labels?: Record<string, string>;
  quota?: Record<string, string>;
  loss?: UsageLoss;
  /** The work before this is not lost. */
  checkpointedAt: number;
  /** Its pods were told to stop then. */
  stoppedAt?: number;
  /** They had gone by then. */
  endedAt?: number;
  /** The runs of those that left no end of their own, as when a watch was broken. */
  unseenEnds?: PodRun[];
}

interface PodRun extends MeteredRun {
  seenAt: number;
  /** Its pod was seen to outlast the order to stop. */
  wasLeaving?: boolean;
  attempt?: MeteredAttempt;
}

export type UsageContext = Pick<
  QueueContext,
  'forest' | 'flavors' | 'managedNamespaces'
>;

export interface UsageWorld {
  context(): UsageContext;
  now(): number;
  /** The totals, or how fast they grow, may have changed. */
  onChange(): void;
}

const accounts = sharedAnswers<UsageAccount>();

function accountOf(leaves: QuotaNode[], namespace: string, flavor: string) {
  const quota = namesOfLeaves(leaves) ?? {};
  const account = { quota, namespace, flavor };
  return accounts(JSON.stringify(account), () => account);
}

function endOf(pod: Pod, known: PodRun | undefined, now: number): number {
  if (known && known.end < Infinity)
    return Math.min(known.end, endOfContainers(pod) ?? Infinity);
  if (!hasPodEnded(pod)) return now;
  const end = endOfContainers(pod) ?? (known ? now : lastSignOfLife(pod));
  return Math.min(end, now);
}

function endWithAttempt(run: PodRun): void {
  const { stoppedAt, endedAt } = run.attempt ?? {};
  const overAt =
    (run.wasLeaving ? endedAt : (stoppedAt ?? endedAt)) ?? Infinity;
  run.end = Math.max(run.start, Math.min(run.end, overAt));
}

function closeRun(
  run: PodRun,
  pod: Pod,
  known: PodRun | undefined,
  now: number,
) {
  // Its devices have been taken back.
  run.amounts = known?.amounts ?? run.amounts;
  run.end = Math.max(run.start, endOf(pod, known, now));
  run.loss = known?.loss ?? lossOf(pod, run, startOfPod(pod) ?? now);
  if (hasPodEnded(pod) || !run.attempt) return;
  run.wasLeaving = !!pod.metadata.deletionTimestamp;
  (run.attempt.unseenEnds ??= []).push(run);
  endWithAttempt(run);
}

/** The first word on it counts: a pod that has failed is deleted like any other. */
function lossOf(pod: Pod, { attempt }: PodRun, start: number): PodRun['loss'] {
  const outcome = outcomeOfPod(pod);
  return () => {
    const to = outcome === 'stopped' ? attempt?.loss : outcome;
    const since = Math.max(start, attempt?.checkpointedAt ?? 0);
    return to && to !== 'succeeded' ? { to, since } : undefined;
  };
}

export class PodMeter {
  readonly meter = new Meter<PodRun>();
  /** By the key of their pods. */
  private readonly attempts = new Map<string, MeteredAttempt>();
  private readonly clusters = new Set<ClusterState>();

  constructor(private readonly world: UsageWorld) {}

  /** Counts a cluster's pods from now on. Of a hub's member, only those of the hub's wrappers count. */
  follow(cluster: ClusterState): void {
    this.clusters.add(cluster);
    cluster.onPod = (pod, isGone) => this.notePod(cluster, pod, isGone);
  }

  /** Its pods end here, as far as this meter knows. */
  unfollow(cluster: ClusterState): void {
    for (const pod of cluster.pods.values()) this.notePod(cluster, pod, true);
    this.clusters.delete(cluster);
    cluster.onPod = undefined;
  }

  /** Takes in what has changed of trees, flavors and namespaces. */
  review(): void {
    for (const cluster of this.clusters)
      for (const pod of cluster.pods.values())
        if (!hasPodEnded(pod)) this.notePod(cluster, pod, false);
  }

  noteWrapper(previous?: AppWrapper, current?: AppWrapper): void {
    const [was, is] = [previous, current].map(each =>
      each?.status ? readWrapper(each) : undefined,
    );
    if (was) this.noteEnd(podKeyOfWrapper(was), is);
    const key = is && this.noteAttempt(is);
    if (was && podKeyOfWrapper(was) !== key)
      this.attempts.delete(podKeyOfWrapper(was));
  }

  private noteEnd(key: string, wrapper: Wrapper | undefined): void {
    const attempt = this.attempts.get(key);
    if (!attempt) return;
    const { stoppedAt, endedAt } = wrapper
      ? endsOfAttempt(wrapper.record, attempt.admittedAt)
      : { stoppedAt: wholeSeconds(this.world.now()), endedAt: undefined };
    if (!stoppedAt && !endedAt) return;
    attempt.stoppedAt ??= stoppedAt;
    attempt.endedAt ??= endedAt;
    attempt.unseenEnds?.forEach(endWithAttempt);
    if (attempt.unseenEnds) this.world.onChange();
  }

  /** Returns the key of its pods, if it is admitted. */
  private noteAttempt(wrapper: Wrapper): string | undefined {
    const { record, object } = wrapper;
    const admittedAt = Date.parse(record.admittedAt ?? '') || 0;
    if (!admittedAt && !record.inherited) return undefined;
    const key = podKeyOfWrapper(wrapper);
    const [known, loss] = [this.attempts.get(key), lossOfAttempt(record)];
    const checkpointedAt = Date.parse(record.checkpointedAt ?? '') || 0;
    const fate = { loss, checkpointedAt };
    if (known?.admittedAt === admittedAt) {
      if (known.loss !== loss) this.world.onChange();
      Object.assign(known, fate);
      return key;
    }
    const { labels } = object.metadata;
    this.attempts.set(key, {
      admittedAt,
      labels,
      quota: record.quota,
      ...fate,
    });
    this.noteWait(wrapper, admittedAt);
    for (const cluster of this.clusters)
      for (const pod of cluster.groups.podsOf(key))
        this.notePod(cluster, pod, false);
    return key;
  }

  private noteWait(wrapper: Wrapper, time: number): void {
    const { uid, namespace, object, record } = wrapper;
    const seconds = waitOfAttempt(wrapper);
    if (seconds === undefined || time < this.meter.settledUntil) return;
    const claimant = { namespace, labels: object.metadata.labels };
    const { forest } = this.world.context();
    const leaves = leavesOfRunning(forest, claimant, record.quota);
    const flavors = Object.values(record.assignment?.flavors ?? {});
    const flavor = flavors.find(Boolean) ?? NO_FLAVOR;
    const account = accountOf(leaves, namespace, flavor);
    this.meter.waits.set(`${uid} ${time}`, { account, time, seconds });
    this.world.onChange();
  }

  /** Where a quota would charge it. Undefined for a pod that is none of the queue's business. */
  private leavesOf(pod: Pod, cluster: ClusterState, attempt?: MeteredAttempt) {
    const { forest, managedNamespaces } = this.world.context();
    const { namespace = '' } = pod.metadata;
    const { labels, quota } = attempt ?? {};
    if (attempt) return leavesOfRunning(forest, { namespace, labels }, quota);
    if (cluster.name !== OWN_CLUSTER) return undefined;
    const { leaves } = ownerlessRemains('', [pod], { forest, since: 0 });
    if (leaves) return [...leaves];
    return managedNamespaces?.has(namespace)
      ? leavesOfRunning(forest, { namespace })
      : undefined;
  }

  /** A pod stays with the attempt that made it. */
  private attemptOf(pod: Pod, known?: PodRun): MeteredAttempt | undefined {
    const latest = this.attempts.get(wrapperKeyOfPod(pod) ?? '');
    if (!latest || !known?.attempt) return latest ?? known?.attempt;
    const createdAt = Date.parse(pod.metadata.creationTimestamp);
    const isOfLatest =
      known.end === Infinity && createdAt >= wholeSeconds(latest.admittedAt);
    return isOfLatest ? latest : known.attempt;
  }

  private notePod(cluster: ClusterState, pod: Pod, isGone: boolean): void {
    const { runs } = this.meter;
    const { uid } = pod.metadata;
    const known = runs.get(uid);
    const run = this.runOf(cluster, pod, known);
    const now = wholeSeconds(this.world.now());
    if (!run) {
      if (known?.end !== Infinity) return;
      known.end = now;
      this.world.onChange();
      return;
    }
    if (isGone || hasPodEnded(pod)) {
      closeRun(run, pod, known, now);
      if (run.end < this.meter.settledUntil && !known) return;
    } else if (known && this.isResized(known, run)) {
      runs.set(`${uid} ${known.start}`, { ...known, end: now });
      Object.assign(run, { start: now, seenAt: now });
    }
    runs.set(uid, run);
    const bearing = (each?: PodRun) =>
      each && [each.account, each.amounts, each.end, !!each.attempt];
    if (!sameJson(bearing(known), bearing(run))) this.world.onChange();
  }

  private isResized(known: PodRun, run: PodRun): boolean {
    return (
      this.world.now() - known.seenAt > CORRECTION_MS &&
      !sameJson(known.amounts, run.amounts)
    );
  }

  /** As if it still ran. */
  private runOf(
    cluster: ClusterState,
    pod: Pod,
    known?: PodRun,
  ): PodRun | undefined {
    const start = startOfPod(pod);
    const attempt = this.attemptOf(pod, known);
    const leaves = this.leavesOf(pod, cluster, attempt);
    if (start === undefined || !leaves) return undefined;
    const node = cluster.nodes.get(pod.spec.nodeName ?? '');
    const flavor = cluster.offers.flavorOf(node) ?? known?.account.flavor;
    const now = wholeSeconds(this.world.now());
    const { namespace = '' } = pod.metadata;
    return {
      account: accountOf(leaves, namespace, flavor ?? NO_FLAVOR),
      amounts: amountsOfPod(pod, node, known?.amounts),
      ...(known
        ? { start: known.start, seenAt: known.seenAt }
        : { start: Math.min(start, now), seenAt: now }),
      end: Infinity,
      attempt,
    };
  }
}
