import {
  isApiError,
  PODS,
  type KubeClient,
  type WatchCache,
} from '@mcad/client';
import { readResources, sameJson, type Node } from '@mcad/core';
import { podRequests, type Resources } from '@mcad/core/testing';
import { refusal } from './admission';
import { underHarm } from './harm';
import { wantsReady } from './nodeSpec';
import { newPod, stepPod, type PodLife } from './podLife';
import { podStatus, type BoundPod } from './podStatus';
import { resumePod } from './resumePod';

const isOver = ({ status }: BoundPod) =>
  status?.phase === 'Succeeded' || status?.phase === 'Failed';

/** Does for the pods of every simulated node what a kubelet would. */
export class PodRunner {
  private readonly lives = new Map<string, PodLife>();
  /** The requests of the pods that each node runs, by node name and pod UID. */
  private readonly admitted = new Map<string, Map<string, Resources>>();

  constructor(
    private readonly client: KubeClient,
    private readonly pods: WatchCache<BoundPod>,
    private readonly nodes: WatchCache<Node>,
  ) {
    pods.onChange((previous, current) => {
      if (previous && previous.metadata.uid !== current?.metadata.uid) {
        this.forget(previous);
      }
      if (current && isOver(current)) this.release(current);
    });
  }

  /** Brings one pod up to date, and returns when it next needs that. */
  async sync(key: string): Promise<number> {
    const pod = this.pods.get(key);
    const node = this.nodes.get(pod?.spec.nodeName ?? '');
    if (!pod || !node || !wantsReady(node)) return Infinity;
    try {
      if (!isOver(pod)) return await this.advance(pod, node);
      await this.finishDeletion(pod);
    } catch (error) {
      // The watch is about to tell of the change that we missed.
      if (!isApiError(error, 'Conflict', 'NotFound')) throw error;
    }
    return Infinity;
  }

  /** What its node remembers of a pod, until the pod is gone. */
  lifeOf({ metadata }: BoundPod): PodLife | undefined {
    return this.lives.get(metadata.uid);
  }

  private async advance(pod: BoundPod, node: Node): Promise<number> {
    const { uid } = pod.metadata;
    const now = Date.now();
    const before = this.lives.get(uid) ?? this.admit(pod, node, now);
    const { life, wakeAt } = stepPod(underHarm(this.pods, pod), before, now);
    this.lives.set(uid, life);
    if (life.outcome) this.release(pod);

    const status = { ...pod.status, ...podStatus(pod, life, now) };
    if (!sameJson(status, pod.status)) {
      this.pods.noteWrite(
        await this.client.replaceStatus<BoundPod>(PODS, pod, status),
      );
    }
    return wakeAt;
  }

  private admit(pod: BoundPod, node: Node, now: number): PodLife {
    const admitted = this.admitted.get(node.metadata.name) ?? new Map();
    const requests = podRequests(pod.spec);
    const allocatable = readResources(node.status?.allocatable);
    const verdict = refusal(requests, admitted.values(), allocatable);
    if (!verdict) {
      admitted.set(pod.metadata.uid, requests);
      this.admitted.set(node.metadata.name, admitted);
    }
    return verdict ? newPod(now, verdict) : resumePod(pod, now);
  }

  private async finishDeletion({ metadata }: BoundPod): Promise<void> {
    // With no grace left, only a finalizer holds it.
    if (!metadata.deletionGracePeriodSeconds) return;
    await this.client.delete(PODS, metadata, {
      uid: metadata.uid,
      gracePeriodSeconds: 0,
    });
  }

  private release({ metadata, spec }: BoundPod): void {
    this.admitted.get(spec.nodeName ?? '')?.delete(metadata.uid);
  }

  private forget(pod: BoundPod): void {
    this.release(pod);
    this.lives.delete(pod.metadata.uid);
  }
}
