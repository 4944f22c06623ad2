// The roll-outs' loops for one term as leader, and which change wakes which of them.
import type { WatchCache } from '@mcad/kube';
import {
  hasPodEnded,
  keyOf,
  nodeChangeAffectsRollouts,
  sameJson,
  trueCondition,
  type KubeObject,
  type Pod,
} from '@mcad/core';
import type { LogKeeper } from '../evidence/LogKeeper';
import type { Runtime } from '../runtime/Component';
import { whenAborted } from '../runtime/signals';
import type { WorkQueue } from '../runtime/WorkQueue';
import { Gatherer } from './Gatherer';
import { HoldKeeper } from './HoldKeeper';
import { ParentLoop } from './ParentLoop';
import { ReplicaSetLoop } from './ReplicaSetLoop';
import {
  parentOfReplicaSet,
  parentOfSetting,
  type RolloutCaches,
} from './RolloutCaches';
import { settingsLoop } from './settingsLoop';
import type { UninstallWatch } from './UninstallWatch';

/** While pods come and go, the parent's passes would each write a count. */
const PARENT_REST_MS = 500;

const isReady = (pod?: Pod) =>
  trueCondition(pod?.status?.conditions, 'Ready') !== undefined;

/** A pod that has gone frees its node, and one that turns ready frees some of the budget. */
const opensTheWay = (previous?: Pod, current?: Pod) =>
  !current || (isReady(current) && !isReady(previous));

const occupiedNode = (pod?: Pod) =>
  pod && !hasPodEnded(pod) ? pod.spec.nodeName : undefined;

/** A change of the spec shows in the generation. */
const onlyStatusChanged = (
  { metadata: was }: KubeObject,
  { metadata: is }: KubeObject,
) => sameJson({ ...was, resourceVersion: '' }, { ...is, resourceVersion: '' });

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
  private readonly holds: HoldKeeper;
  private readonly gatherers = [
    new Gatherer(key => this.parents.queue.add(key), PARENT_REST_MS),
    new Gatherer(key => this.replicaSets.queue.add(key)),
  ];

  constructor(
    private readonly runtime: Runtime,
    private readonly caches: RolloutCaches,
    uninstall: UninstallWatch,
    logs: LogKeeper,
  ) {
    this.parents = new ParentLoop(runtime, caches);
    this.replicaSets = new ReplicaSetLoop(runtime, caches, logs);
    this.settings = settingsLoop(runtime, caches);
    this.holds = new HoldKeeper(runtime, caches, uninstall);
  }

  async run(term: AbortSignal): Promise<void> {
    const all = this.runtime.caches;
    const queues = [
      this.parents.queue,
      this.replicaSets.queue,
      this.holds.queue,
      this.settings,
    ];
    // Nothing is decided from caches that may be out of date.
    const pauseIfCutOff = () =>
      queues.forEach(each => each.setPaused(!all.connected));
    const subscriptions = [
      all.onConnectionChange(pauseIfCutOff),
      ...this.subscribe(),
      ...this.holds.start(),
    ];
    pauseIfCutOff();
    this.wakeAll();

    await whenAborted(term);
    for (const unsubscribe of subscriptions) unsubscribe?.();
    this.gatherers.forEach(each => each.stop());
    await Promise.all(queues.map(queue => queue.stop()));
  }

  private subscribe() {
    const { caches } = this;
    return [
      caches.daemonSets.onChange((was, is) => {
        if (was && is && onlyStatusChanged(was, is)) {
          // The parent's loop wrote that itself, and would go on writing counts.
          this.replicaSets.queue.add(keyOf(is));
          this.wakeSoon(keyOf(is));
        } else if (is) this.wake(keyOf(is));
        else if (was) this.forget(keyOf(was));
      }),
      // This is how a verdict or a ReconcileError reaches the parent's loop.
      onEither(caches.replicaSets, each =>
        this.wakeSoon(parentOfReplicaSet(each)),
      ),
      caches.replicaSets.onChange((was, is) => {
        // No pod is replaced until the parent's loop has given a new replica set its role.
        const key = !was && is && parentOfReplicaSet(is);
        if (key) this.parents.queue.add(key);
      }),
      ...caches.wrapperCaches().map(cache =>
        cache.onChange((was, is) => {
          if (was?.status?.mcad?.phase !== is?.status?.mcad?.phase)
            this.wakeWaiting();
        }),
      ),
      caches.verdictSources.start(key => this.wakeSoon(key)),
      caches.pods.onChange((was, is) => this.onPod(was, is)),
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

  private onPod(previous?: Pod, current?: Pod): void {
    if (occupiedNode(previous) !== occupiedNode(current)) this.wakeWaiting();
    const keys = [previous, current].flatMap(pod =>
      pod ? this.caches.parentsOfPod(pod) : [],
    );
    for (const key of new Set(keys)) {
      this.wakeSoon(key);
      if (key && opensTheWay(previous, current))
        this.replicaSets.queue.add(key);
    }
  }

  /** The roll-outs that may be waiting for jobs. */
  private wakeWaiting(): void {
    for (const each of this.caches.daemonSets.byIndex('busyPolicy', 'Wait')) {
      if (!trueCondition(each.status?.conditions, 'Ready'))
        this.wakeSoon(keyOf(each));
    }
  }

  private wake(key: string): void {
    this.parents.queue.add(key);
    this.replicaSets.queue.add(key);
  }

  private wakeSoon(key: string | undefined): void {
    if (key) this.gatherers.forEach(each => each.add(key));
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
