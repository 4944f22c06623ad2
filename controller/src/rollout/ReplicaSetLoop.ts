import { ApiError } from '@mcad/kube';
import {
  decideRolloutPods,
  earliest,
  keyOf,
  type RolloutPodManifest,
  type RolloutPodsDecision,
  type RolloutSnapshot,
} from '@mcad/core';
import type { LogKeeper } from '../evidence/LogKeeper';
import { labelledRollout } from '../runtime/Caches';
import type { Runtime } from '../runtime/Component';
import type { CachedWrites } from './CachedWrites';
import { IdleCheck } from './IdleCheck';
import { keepLogs } from './keepLogs';
import type { RolloutCaches } from './RolloutCaches';
import { RolloutLoop, type Memory } from './RolloutLoop';
import { sendAll, type PodWrite } from './sendAll';

/** Enough for a pod with overrides, and then its bare template. */
const REHEARSAL_ROUNDS = 2;

function decide(
  snapshot: RolloutSnapshot,
  { refusals, rehearsals, unwritten }: Memory,
) {
  rehearsals.keepFor(snapshot.daemonSet.metadata.generation);
  const answers = {
    podRefusals: refusals.current,
    acceptedPods: rehearsals.accepted,
  };
  return decideRolloutPods(
    { ...unwritten.over(snapshot), ...answers },
    Date.now(),
  );
}

/** Owns pods and the canary's verdict. It never writes to the parent. */
export class ReplicaSetLoop extends RolloutLoop {
  constructor(
    runtime: Runtime,
    caches: RolloutCaches,
    private readonly logs: LogKeeper,
  ) {
    super(runtime, caches);
  }

  protected async pass(first: RolloutSnapshot, memory: Memory) {
    const { rehearsals } = memory;
    const key = keyOf(first.daemonSet);
    let snapshot = first;
    let decision = decide(snapshot, memory);
    let unanswered: unknown[] = [];
    // Dry runs come before the statuses, so that a new leader does not clear an error that stands.
    for (let round = 0; round < REHEARSAL_ROUNDS; round++) {
      if (!decision.dryRunPods.length || unanswered.length) break;
      unanswered = await rehearsals.run(decision.dryRunPods);
      const latest = this.caches.snapshot(key);
      if (!latest) return undefined;
      snapshot = latest;
      decision = decide(snapshot, memory);
    }
    const idleCheck = new IdleCheck(this.runtime.client);
    while (await idleCheck.readFor(decision)) {
      const latest = this.caches.snapshot(key);
      if (!latest) return undefined;
      snapshot = idleCheck.over(latest);
      decision = decide(snapshot, memory);
    }
    const { errors, wasRefused, isStored } = await this.act(
      snapshot,
      decision,
      memory,
    );
    // The server's rules may have changed since the dry runs.
    if (wasRefused) rehearsals.accepted.clear();
    const failures = [...errors, ...unanswered];
    if (failures.length) throw failures[0];
    if (!isStored) return undefined;
    if (wasRefused || decision.dryRunPods.length) this.queue.add(key);
    await this.requeue(decision, memory.writes);
    return earliest(memory.unwritten.dueAt, decision.deadline);
  }

  /** The pressing statuses record the pod writes, so only successors go before they are stored. */
  private async act(
    snapshot: RolloutSnapshot,
    decision: RolloutPodsDecision,
    memory: Memory,
  ) {
    const { writes, refusals, unwritten } = memory;
    const { brake } = this.runtime.client;
    const { pressing, progress } = unwritten.sort(decision, Date.now());
    const open = new Set(decision.openRefusals);
    refusals.keepOnly(subject => open.has(subject));
    const { successors, others } = this.podWrites(snapshot, decision, writes);
    const errors: unknown[] = [];
    const store = (statuses: RolloutPodsDecision['statuses']) =>
      this.reportAll(statuses).catch(error => {
        errors.push(error);
        return false;
      });

    const early = sendAll(successors, refusals, brake);
    const [isStored] = await Promise.all([
      store(pressing),
      keepLogs(this.logs, snapshot, decision),
    ]);
    const [first, second] = await Promise.all([
      early,
      sendAll(isStored ? others : [], refusals, brake),
      isStored && store(progress),
    ]);
    return {
      errors: [...first.errors, ...second.errors, ...errors],
      wasRefused: first.wasRefused || second.wasRefused,
      isStored,
    };
  }

  private async requeue(
    { requeueWrappers }: RolloutPodsDecision,
    writes: CachedWrites,
  ) {
    for (const { wrapper, patch } of requeueWrappers) {
      const cache = this.caches
        .wrapperCaches()
        .find(
          each =>
            each.get(keyOf(wrapper))?.metadata.uid === wrapper.metadata.uid,
        );
      if (cache) await writes.patch(cache, wrapper, patch);
    }
  }

  /** False if a replica set has changed, which wakes the loop again. */
  private async reportAll(statuses: RolloutPodsDecision['statuses']) {
    const { replicaSets } = this.caches;
    for (const { replicaSet, ...news } of statuses) {
      if (!(await this.report(replicaSets, replicaSet, news))) return false;
    }
    return true;
  }

  private podWrites(
    snapshot: RolloutSnapshot,
    { createPods, deletePods, claimPods }: RolloutPodsDecision,
    writes: CachedWrites,
  ): Record<'successors' | 'others', PodWrite[]> {
    const { pods, daemonSets } = this.caches;
    let mayOwn: Promise<boolean> | undefined;
    const claim = async ({ pod, patch }: (typeof claimPods)[number]) => {
      if (patch.metadata.ownerReferences) {
        mayOwn ??= writes.mayOwn(daemonSets, snapshot.daemonSet);
        if (!(await mayOwn)) return;
      }
      await writes.patch(pods, pod, patch);
    };
    const creates = createPods.map(({ pod, ...about }) => ({
      ...about,
      send: () => this.createPod(snapshot, pod, writes),
    }));
    const others = [
      ...creates.filter(({ isSuccessor }) => !isSuccessor),
      ...deletePods.map(({ subject, pod }) => ({
        subject,
        send: () => writes.delete(pods, pod),
      })),
      ...claimPods.map(each => ({ send: () => claim(each) })),
    ];
    return { successors: creates.filter(each => each.isSuccessor), others };
  }

  private async createPod(
    { daemonSet, pods: judged }: RolloutSnapshot,
    pod: RolloutPodManifest,
    writes: CachedWrites,
  ): Promise<void> {
    const { pods } = this.caches;
    if (await writes.create(pods, daemonSet.metadata.namespace, pod)) return;
    const holder = pods.get(keyOf(pod));
    const isStranger =
      holder &&
      (labelledRollout(holder) !== keyOf(daemonSet) || judged.includes(holder));
    if (!isStranger) return;
    throw new ApiError(
      'Forbidden',
      `the name ${pod.metadata.name} is taken by a pod that is not of this roll-out`,
    );
  }
}
