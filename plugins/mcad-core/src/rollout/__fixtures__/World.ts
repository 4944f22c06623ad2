import {
  hasPodEnded,
  slimNode,
  slimPod,
  toTimestamp,
  type KubeObject,
  type Node,
  type Pod,
} from '../../kube';
import { isNodeReady } from '../../placement';
import type {
  ExtendedDaemonSet,
  ExtendedDaemonSetReplicaSet as ReplicaSet,
} from '../api/kinds';
import {
  daemonSetStatusSchema,
  replicaSetStatusSchema,
} from '../api/statusSchemas';
import { decideRollout } from '../parent/decideRollout';
import { nodeNameOf } from '../pods/podState';
import { decideRolloutPods } from '../replicaSet/decideRolloutPods';
import { pressingStatuses } from '../replicaSet/pressingStatuses';
import type { PodRefusal, RolloutEvent, RolloutSnapshot } from '../snapshot';
import {
  behaviourOf,
  runningStatus,
  UNSCHEDULABLE,
  type Mishap,
} from './kubelet';
import { node, SECOND, type NodeOptions } from './manifests';
import { Store } from './Store';

/** What goes wrong with the writes of one reconcile. */
export interface Faults {
  /** The controller is killed after this many. */
  dieAfter?: number;
  /** Pods are created and deleted, but the answers are lost. */
  loseAnswers?: boolean;
  /** The statuses that can wait go unwritten. */
  putOff?: boolean;
}

interface Answers {
  podRefusals: Map<string, PodRefusal>;
  acceptedPods: Set<string>;
}

/**
 * An API server, a scheduler, kubelets and a controller that runs both loops. The loops run only
 * when something changed or a deadline of theirs came, and remember only the API server's answers.
 */
export class World {
  now = Date.parse('2026-03-01T00:00:00Z');
  readonly api = new Store();
  readonly cache = new Store();
  /** Every write of the controller, such as `create Pod`. */
  readonly writes: string[] = [];
  readonly events: (RolloutEvent & { on: string })[] = [];
  readonly mishaps = new Map<string, Mishap>();
  /** Nodes on which no new pod fits. */
  readonly fullNodes = new Set<string>();
  /** Nodes whose kubelet evicts every pod. */
  readonly evictingNodes = new Set<string>();
  /** Called after each change that the controller or a kubelet makes. */
  readonly watchers: (() => void)[] = [];
  refusals: Pick<RolloutSnapshot, 'replicaSetRefusal'> = {};
  /** What the API server has against a pod write, if anything. */
  refuse: (
    verb: 'dry run' | 'create' | 'delete',
    pod: Pod,
  ) => string | undefined = () => undefined;
  private answers = new Map<string, Answers>();
  policy: RolloutSnapshot['policy'];
  verdictInputs: RolloutSnapshot['verdictInputs'];
  isControllerRunning = true;
  private deadlines = new Map<string, number | undefined>();
  private decidedAt = -1;

  constructor(nodes: string[]) {
    for (const name of nodes) this.putNode(name);
  }

  putNode(name: string, options?: NodeOptions) {
    this.api.update(node(name, options));
  }

  removeNode(name: string) {
    this.api.remove(node(name));
  }

  sync() {
    this.cache.copyFrom(this.api);
  }

  snapshot(daemonSet: ExtendedDaemonSet): RolloutSnapshot {
    const { cache } = this;
    return {
      daemonSet,
      replicaSets: cache.list('ExtendedDaemonSetReplicaSet'),
      pods: cache
        .list<Pod>('Pod')
        .map(pod => ({ ...slimPod(pod), kind: 'Pod' })),
      nodes: cache.list<Node>('Node').map(slimNode),
      settings: cache.list('ExtendedDaemonsetSetting'),
      podTemplate: cache.current({ ...daemonSet, kind: 'PodTemplate' }),
      policy: this.policy,
      verdictInputs: this.verdictInputs,
      ...this.refusals,
    };
  }

  private wrote(verb: string, object: KubeObject, isAnswered = true) {
    this.writes.push(`${verb} ${object.kind}`);
    if (isAnswered) this.cache.copyFrom(this.api, object);
    for (const watcher of this.watchers) watcher();
  }

  private writeStatus(
    object: KubeObject,
    status: unknown,
    told: RolloutEvent[],
  ) {
    if (!this.api.isCurrent(object)) return false;
    this.wrote('status', this.api.update({ ...object, status }));
    this.events.push(...told.map(each => ({ ...each, on: object.kind ?? '' })));
    return true;
  }

  private create(manifest: unknown, isAnswered = true) {
    const created = this.api.create(manifest, this.now);
    if (created) this.wrote('create', created, isAnswered);
  }

  private deletePod(pod: Pod, isAnswered: boolean) {
    if (!this.api.isCurrent(pod)) return;
    const metadata = {
      deletionTimestamp: toTimestamp(this.now + 30 * SECOND),
      deletionGracePeriodSeconds: 30,
    };
    this.api.patch(pod, { metadata });
    this.wrote('delete', pod, isAnswered);
  }

  private admits(
    verb: Parameters<World['refuse']>[0],
    { subject, pod }: { subject: string; pod: unknown },
    { podRefusals }: Answers,
  ) {
    const message = this.refuse(verb, pod as Pod);
    if (!message) podRefusals.delete(subject);
    else podRefusals.set(subject, { message, retryAt: this.now + 30 * SECOND });
    // As a change does, a refusal brings another reconcile.
    if (message) this.decidedAt = -1;
    return !message;
  }

  private decidePods(daemonSet: ExtendedDaemonSet, answers: Answers) {
    const snapshot = { ...this.snapshot(daemonSet), ...answers };
    for (;;) {
      const decision = decideRolloutPods(snapshot, this.now);
      if (decision.dryRunPods.length === 0) return decision;
      for (const each of decision.dryRunPods) {
        if (this.admits('dry run', each, answers))
          answers.acceptedPods.add(each.subject);
      }
    }
  }

  /** One reconcile of the parent's loop, over the cache as it is. */
  runParent(daemonSet: ExtendedDaemonSet) {
    const decision = decideRollout(this.snapshot(daemonSet), this.now);
    const { status, events, createReplicaSet, podTemplate } = decision;
    this.deadlines.set(`parent ${daemonSet.metadata.uid}`, decision.deadline);
    // The API server drops what the schema does not declare.
    const pruned = status && daemonSetStatusSchema.parse(status);
    let judged = daemonSet;
    if (decision.patchDaemonSet) {
      if (!this.api.isCurrent(daemonSet)) return;
      judged = this.api.patch(daemonSet, decision.patchDaemonSet);
      this.wrote('patch', judged);
    }
    if (pruned && !this.writeStatus(judged, pruned, events)) return;
    if (createReplicaSet && !this.refusals.replicaSetRefusal) {
      this.create(createReplicaSet);
    }
    for (const { replicaSet, patch } of decision.patchReplicaSets) {
      this.wrote('patch', this.api.patch(replicaSet, patch));
    }
    for (const replicaSet of decision.deleteReplicaSets) {
      this.api.remove(replicaSet);
      this.wrote('delete', replicaSet);
    }
    if (podTemplate?.resourceVersion) {
      const manifest = podTemplate.manifest as unknown as KubeObject;
      const metadata = {
        ...this.api.current(manifest)?.metadata,
        ...manifest.metadata,
      };
      this.wrote('update', this.api.update({ ...manifest, metadata }));
    } else if (podTemplate) {
      this.create(podTemplate.manifest);
    }
  }

  /** One reconcile of the replica sets' loop, over the cache as it is. */
  runReplicaSets(daemonSet: ExtendedDaemonSet, faults: Faults = {}) {
    const { dieAfter = Infinity, loseAnswers = false } = faults;
    const { uid } = daemonSet.metadata;
    const answers = this.answers.get(uid) ?? {
      podRefusals: new Map(),
      acceptedPods: new Set(),
    };
    this.answers.set(uid, answers);
    const decision = this.decidePods(daemonSet, answers);
    for (const subject of answers.podRefusals.keys()) {
      if (!decision.openRefusals.includes(subject))
        answers.podRefusals.delete(subject);
    }
    this.deadlines.set(`pods ${daemonSet.metadata.uid}`, decision.deadline);
    const statuses = faults.putOff
      ? pressingStatuses(decision)
      : decision.statuses;
    const steps: (() => boolean | void)[] = [
      ...statuses.map(
        ({ replicaSet, status, events }) =>
          () =>
            this.writeStatus(
              replicaSet,
              replicaSetStatusSchema.parse(status),
              events,
            ),
      ),
      ...decision.createPods.map(each => () => {
        if (this.admits('create', each, answers))
          this.create(each.pod, !loseAnswers);
      }),
      ...decision.deletePods.map(each => () => {
        if (this.admits('delete', each, answers))
          this.deletePod(each.pod, !loseAnswers);
      }),
      ...decision.claimPods.map(({ pod, patch }) => () => {
        if (this.api.current(pod)?.metadata.uid !== patch.metadata.uid) return;
        this.wrote('patch', this.api.patch(pod, patch));
      }),
    ];
    steps.slice(0, dieAfter).every(step => step() !== false);
    if (dieAfter === Infinity) return;
    this.answers.clear();
    this.sync();
  }

  /** Runs both loops until neither has more to do at this moment. */
  settle() {
    for (let round = 0; this.isControllerRunning; round++) {
      if (round > 50) throw new Error('The loops never come to rest');
      this.decidedAt = this.api.version;
      this.deadlines.clear();
      this.sync();
      for (const each of this.cache.list<ExtendedDaemonSet>(
        'ExtendedDaemonSet',
      )) {
        this.runParent(each);
        this.runReplicaSets(this.cache.current(each) ?? each);
      }
      if (this.decidedAt === this.api.version) return;
    }
  }

  private runPod(pod: Pod, on: Node | undefined) {
    const { deletionTimestamp, uid } = pod.metadata;
    const isSilent = on?.status?.conditions?.[0]?.status === 'Unknown';
    if (deletionTimestamp && (!isSilent || !pod.spec.nodeName)) {
      if (behaviourOf(pod) !== 'undying') this.api.remove(pod);
    } else if (
      behaviourOf(pod) === 'unschedulable' ||
      (!pod.spec.nodeName && this.fullNodes.has(nodeNameOf(pod) ?? ''))
    ) {
      this.api.update({ ...pod, status: UNSCHEDULABLE });
    } else if (on) {
      const mishap = { ...this.mishaps.get(uid) };
      mishap.unready ||= !isNodeReady(on);
      mishap.evicted ||=
        hasPodEnded(pod) || this.evictingNodes.has(on.metadata.name);
      const spec = { ...pod.spec, nodeName: on.metadata.name };
      const status = runningStatus(pod, mishap, this.now);
      this.api.update({ ...pod, spec, status });
      if (behaviourOf(pod) === 'node-killer' && !isSilent) {
        this.putNode(on.metadata.name, { ready: 'Unknown' });
      }
    }
  }

  /** A second passes, in which pods are bound, start, crash and end. */
  tick() {
    this.now += SECOND;
    const nodes = new Map(
      this.api.list<Node>('Node').map(n => [n.metadata.name, n]),
    );
    for (const pod of this.api.list<Pod>('Pod')) {
      this.runPod(pod, nodes.get(nodeNameOf(pod) ?? ''));
    }
    for (const watcher of this.watchers) watcher();
  }

  /** Lets time pass, or stops early once `until` holds. Returns how much did. */
  run(length: number, until: () => boolean = () => false): number {
    const start = this.now;
    this.settle();
    while (this.now < start + length && !until()) {
      this.tick();
      const isDue = [...this.deadlines.values()].some(
        deadline => deadline !== undefined && deadline <= this.now,
      );
      if (isDue || this.decidedAt !== this.api.version) this.settle();
    }
    return this.now - start;
  }

  /** When a loop next wants to decide although nothing changed. */
  get nextDeadline(): number {
    return Math.min(...[...this.deadlines.values()].map(at => at ?? Infinity));
  }

  get replicaSets(): ReplicaSet[] {
    return this.api.list('ExtendedDaemonSetReplicaSet');
  }

  /** How often the controller made this write. */
  count(write: string): number {
    return this.writes.filter(each => each === write).length;
  }
}
