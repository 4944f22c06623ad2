// The roll-outs' loops for one term as leader, and which change wakes which of them.
import type { WatchCache } from '@mcad/client';
import { keyOf, nodeChangeAffectsRollouts, type KubeObject } from '@mcad/core';
import type { Runtime } from '../runtime/Component';
import { whenAborted } from '../runtime/signals';
import type { WorkQueue } from '../runtime/WorkQueue';
import { ParentLoop } from './ParentLoop';
import { ReplicaSetLoop } from './ReplicaSetLoop';
import {
  parentOfReplicaSet,
  parentOfSetting,
  type RolloutCaches,
} from './RolloutCaches';
import { settingsLoop } from './settingsLoop';

/** Pods and nodes change in bursts, and each pass reads every node and may write a count. */
const GATHER_MS = 50;

/** Calls back with each side of every change. */
function onEither<T extends KubeObject>(
  cache: WatchCache<T>,
  listener: (object: T) => void,
) {
  return cache.onChange((...sides) => {
    for (const object of sides) if (object) listener(object);
  });
}

export class RolloutTerm {
  private readonly parents: ParentLoop;
  private readonly replicaSets: ReplicaSetLoop;
  private readonly settings: WorkQueue;
  private readonly gathering = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: RolloutCaches,
  ) {
    this.parents = new ParentLoop(runtime, caches);
    this.replicaSets = new ReplicaSetLoop(runtime, caches);
    this.settings = settingsLoop(runtime, caches);
  }

  async run(term: AbortSignal): Promise<void> {
    const all = this.runtime.caches;
    const queues = [this.parents.queue, this.replicaSets.queue, this.settings];
    // Nothing is decided from caches that may be out of date.
    const pauseIfCutOff = () =>
      queues.forEach(each => each.setPaused(!all.connected));
    const subscriptions = [
      all.onConnectionChange(pauseIfCutOff),
      ...this.subscribe(),
    ];
    pauseIfCutOff();
    this.wakeAll();

    await whenAborted(term);
    for (const unsubscribe of subscriptions) unsubscribe?.();
    this.gathering.forEach(timer => clearTimeout(timer));
    await Promise.all(queues.map(queue => queue.stop()));
  }

  private subscribe() {
    const { caches } = this;
    return [
      caches.daemonSets.onChange((was, is) => {
        if (is) this.wake(keyOf(is));
        else if (was) this.forget(keyOf(was));
      }),
      // This is how a verdict or a ReconcileError reaches the parent's loop.
      onEither(caches.replicaSets, each =>
        this.wakeSoon(parentOfReplicaSet(each)),
      ),
      onEither(caches.pods, pod => {
        for (const key of caches.parentsOfPod(pod)) this.wakeSoon(key);
      }),
      onEither(caches.settings, setting => {
        this.settings.add(parentOfSetting(setting));
        this.wakeSoon(parentOfSetting(setting));
      }),
      onEither(caches.podTemplates, each =>
        this.parents.queue.add(keyOf(each)),
      ),
      caches.nodes.onChange((was, is) => {
        if (nodeChangeAffectsRollouts(was, is)) this.wakeAll();
      }),
      caches.policy?.onChange(() => this.wakeAll()),
    ];
  }

  private wake(key: string): void {
    this.parents.queue.add(key);
    this.replicaSets.queue.add(key);
  }

  private wakeSoon(key: string | undefined): void {
    if (!key || this.gathering.has(key)) return;
    const timer = setTimeout(() => {
      this.gathering.delete(key);
      this.wake(key);
    }, GATHER_MS);
    this.gathering.set(key, timer);
  }

  private wakeAll(): void {
    const { daemonSets, settings } = this.caches;
    for (const each of daemonSets.list()) this.wakeSoon(keyOf(each));
    for (const each of settings.list())
      this.settings.add(parentOfSetting(each));
  }

  private forget(key: string): void {
    this.parents.forget(key);
    this.replicaSets.forget(key);
  }
}
