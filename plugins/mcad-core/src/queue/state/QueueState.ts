// The cluster as a pass reads it. Only what has changed since the last pass is read again.
import {
  WRAPPER_UID_LABEL,
  type AppWrapper,
  type Preemption,
} from '../../appwrapper/api';
import {
  preemptionOf,
  standingOf,
  type Eviction,
} from '../../appwrapper/lifecycle';
import { readWrapper, type Wrapper } from '../../appwrapper/model';
import type { Node, Pod } from '../../kube';
import type { QueueContext } from '../context';
import { Diagnosis } from '../diagnosis';
import { NamespaceUse } from '../namespaceQuotas';
import { podKeyOfWrapper, wrapperKeyOfPod } from '../promises';
import { Reservations } from '../reservation/Reservations';
import { Nodes, Room } from '../room';
import { Line } from './Line';
import { Pods } from './Pods';
import { holderOf, remainsOf, type Admission } from './tenant';
import { Tenants } from './Tenants';

const PASSES_BETWEEN_SWEEPS = 256;

/** What has been seen since the last pass. `undefined` stands for a deletion. */
export class Changes {
  readonly wrappers = new Map<string, AppWrapper | undefined>();
  readonly pods = new Map<string, Pod | undefined>();
  /** By name. The others are by UID. */
  readonly nodes = new Map<string, Node | undefined>();
}

export class QueueState {
  readonly nodes = new Nodes();
  readonly room = new Room(this.nodes);
  readonly diagnosis = new Diagnosis(this.room);
  readonly pods = new Pods();
  readonly namespaceUse = new NamespaceUse(this.pods.byNamespace);
  readonly wrappers = new Map<string, Wrapper>();
  readonly reservations = new Reservations();
  line!: Line;
  tenants!: Tenants;
  context!: QueueContext;
  passes = 0;
  /**
   * The very versions that were admitted. Such a promise holds room until there is a newer
   * version: ours, which holds the room itself, or another's, which is judged afresh.
   */
  readonly promises = new Map<string, Admission & { object: AppWrapper }>();
  /** These last until the victim has recorded them, or their winner no longer waits. */
  readonly evictions = new Map<string, Eviction>();
  /** The victims that have recorded theirs, and whose items or pods are not gone yet. */
  readonly preempted = new Map<string, Preemption>();
  /** Until when each wrapper whose status cannot be written stays out of the way. */
  readonly sidelined = new Map<string, number>();
  private readonly ownerOfPods = new Map<string, string>();
  private readonly staleWrappers = new Set<string>();
  private readonly stalePodKeys = new Set<string>();
  private rules = '';

  /** Has the next pass look at a wrapper again, though it has not changed. */
  touch(uid: string): void {
    this.staleWrappers.add(uid);
  }

  update(changes: Changes, context: QueueContext, now: number): void {
    this.room.clear();
    this.passes += 1;
    for (const [name, node] of changes.nodes) {
      this.nodes.setNode(name, node);
      this.diagnosis.noteNode(name, node);
    }
    this.setPods(changes.pods);
    for (const [uid, object] of changes.wrappers) this.setWrapper(uid, object);
    for (const [uid, until] of this.sidelined) {
      if (until <= now && this.sidelined.delete(uid)) this.touch(uid);
    }
    this.setContext(context);
    this.readStale(now);
    for (const [uid, { by }] of this.evictions) {
      if (!this.tenants.holder(uid) || !this.line.get(by)?.hasClaim) {
        this.evictions.delete(uid);
      }
    }
    if (this.passes % PASSES_BETWEEN_SWEEPS > 0) return;
    for (const part of [this.nodes, this.diagnosis, this.line]) part.sweep();
  }

  private setPods(changes: Changes['pods']): void {
    const [current, replaced]: [Pod[], Pod[]] = [[], []];
    for (const [uid, pod] of changes) {
      const previous = this.pods.set(uid, pod);
      if (pod) current.push(pod);
      if (previous) replaced.push(previous);
    }
    this.nodes.countPods(current, 1);
    this.nodes.countPods(replaced, -1);
    for (const pod of [...current, ...replaced]) {
      this.namespaceUse.forget(pod.metadata.namespace ?? '');
      const key = wrapperKeyOfPod(pod);
      if (key) this.stalePodKeys.add(key);
    }
  }

  private setWrapper(uid: string, object: AppWrapper | undefined): void {
    const previous = this.wrappers.get(uid);
    if (previous) {
      this.ownerOfPods.delete(podKeyOfWrapper(previous));
      this.stalePodKeys.add(podKeyOfWrapper(previous));
    }
    if (this.promises.get(uid)?.object !== object) this.promises.delete(uid);
    this.touch(uid);
    if (!object) {
      this.wrappers.delete(uid);
      return;
    }
    const wrapper = readWrapper(object);
    this.wrappers.set(uid, wrapper);
    this.ownerOfPods.set(podKeyOfWrapper(wrapper), uid);
  }

  private setContext(context: QueueContext): void {
    const { forest, caps, policy, settings, resourceQuotas } = context;
    const limited = new Set(
      resourceQuotas.map(q => q.metadata.namespace ?? ''),
    );
    const rules = JSON.stringify([policy, settings, [...limited].sort()]);
    const holds =
      rules === this.rules &&
      forest === this.context.forest &&
      caps === this.context.caps;
    this.context = context;
    if (holds) return;
    this.rules = rules;
    this.line = new Line(() => this.context, limited);
    this.tenants = new Tenants();
    for (const uid of this.wrappers.keys()) this.touch(uid);
    for (const key of this.pods.byWrapper.keys()) this.stalePodKeys.add(key);
  }

  private readStale(now: number): void {
    for (const key of this.stalePodKeys) {
      const owner = this.ownerOfPods.get(key);
      if (owner) this.touch(owner);
      // On a member, such pods are of its own wrappers, which owe the hub's quotas nothing.
      else if (!this.context.fleet) this.readOrphans(key, now);
    }
    for (const uid of this.staleWrappers) this.read(uid, now);
    this.stalePodKeys.clear();
    this.staleWrappers.clear();
  }

  private readOrphans(key: string, now: number): void {
    // Any pod may have a key by its name label or its owner. Only the UID shows that it had a wrapper.
    const pods = this.pods.byWrapper
      .get(key)
      .filter(pod => pod.metadata.labels?.[WRAPPER_UID_LABEL]);
    const remains = remainsOf(undefined, pods, this.context);
    const since = this.tenants.get(key)?.since ?? now;
    this.tenants.set(key, remains && { ...remains, going: 'orphaned', since });
  }

  private read(uid: string, now: number): void {
    const wrapper = this.wrappers.get(uid);
    this.line.remove(uid);
    this.tenants.set(uid, undefined);
    this.preempted.delete(uid);
    if (!wrapper) return;
    const preemption = preemptionOf(wrapper.record);
    if (preemption) this.preempted.set(uid, preemption);
    const key = podKeyOfWrapper(wrapper);
    const pods = this.pods.byWrapper.get(key);
    const promise = this.promises.get(uid);
    const standing = promise ? 'holds' : standingOf(wrapper);
    // Its pods may have been seen before it was.
    this.tenants.set(key, undefined);
    if (standing === 'holds') {
      const { quota, ageing, backfill } = promise ?? wrapper.record;
      const admission = { quota, ageing, backfill, now };
      const holder = holderOf(wrapper, pods, this.context, admission);
      this.tenants.set(uid, this.context.fleet?.pin(holder) ?? holder);
      return;
    }
    const remains = remainsOf(wrapper, pods, this.context);
    const going = standing === 'leaves' ? 'removed' : undefined;
    const { removingSince } = wrapper.record;
    const since = removingSince ?? wrapper.object.metadata.deletionTimestamp;
    if (remains)
      this.tenants.set(uid, {
        ...remains,
        going,
        since: since ? Date.parse(since) : now,
      });
    // One with a problem is told by the lifecycle why it cannot be dispatched.
    if (standing === 'waits' && !wrapper.problem && !this.sidelined.has(uid)) {
      this.line.add(wrapper);
    }
  }
}
