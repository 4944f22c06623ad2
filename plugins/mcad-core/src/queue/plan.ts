import type { AppWrapper, Waiting } from '../appwrapper/api';
import { endOfStart, type Verdict } from '../appwrapper/lifecycle';
import { readWrapper, type Wrapper } from '../appwrapper/model';
import type { Manifest, Node, Pod, ResourceQuota } from '../kube';
import { Diagnosis } from './diagnosis';
import { gateOf, type PolicyGate } from './gates';
import { NamespaceQuotas } from './namespaceQuotas';
import { queueOrder, type FirstSeen } from './order';
import {
  exists,
  isBound,
  podKeyOfWrapper,
  podsToCome,
  wrapperKeyOfPod,
} from './promises';
import { isUsable, Room } from './room';
import { digestOfCluster, pauseAfterSetback } from './setbacks';

export interface QueueSnapshot {
  wrappers: readonly AppWrapper[];
  nodes: readonly Node[];
  pods: readonly Pod[];
  resourceQuotas: readonly ResourceQuota[];
  policy: PolicyGate;
  /** Whether an earlier pass admitted this very version, and its write is still under way. */
  isBeingAdmitted(wrapper: Wrapper): boolean;
  /** Whether the cluster is known to serve an item's kind, in namespaces. */
  isServed(manifest: Manifest): boolean;
  firstSeen: FirstSeen;
}

export interface QueuePlan {
  /** For each wrapper that was judged. Admissions come first, in order. */
  verdicts: Map<Wrapper, Verdict>;
  /** Those that still wait for room, in order. */
  line: { wrapper: Wrapper; waiting: Waiting }[];
  /** What is left once every promise is kept. */
  room: Room;
  /** When the plan may change although the snapshot has not. */
  wakeAt?: number;
}

const holdsRoom = (wrapper: Wrapper, snapshot: QueueSnapshot) =>
  wrapper.record.phase === 'Creating' ||
  wrapper.record.phase === 'Running' ||
  snapshot.isBeingAdmitted(wrapper);

/** The others are told by the lifecycle why they cannot be dispatched. */
const isJudged = (wrapper: Wrapper, snapshot: QueueSnapshot) =>
  wrapper.record.phase === 'Queued' &&
  !wrapper.problem &&
  !snapshot.isBeingAdmitted(wrapper) &&
  wrapper.items.every(item => snapshot.isServed(item.manifest));

/** One pass over one snapshot. Each step is a method, in the order that `planQueue` calls them. */
class Pass {
  readonly room: Room;
  private readonly quotas: NamespaceQuotas;
  readonly admitted: Wrapper[] = [];
  readonly reasons = new Map<Wrapper, Waiting>();
  wakeAt?: number;

  constructor(
    private readonly snapshot: QueueSnapshot,
    private readonly now: number,
  ) {
    const { nodes, pods, resourceQuotas } = snapshot;
    this.room = new Room(nodes.filter(isUsable), pods);
    this.quotas = new NamespaceQuotas(resourceQuotas, pods);
  }

  /** Returns those that are in line. */
  applyGates(queued: Wrapper[]): Wrapper[] {
    return queued.filter(wrapper => {
      const gate = gateOf(wrapper, this.snapshot.policy);
      if (gate) this.reasons.set(wrapper, gate);
      return !gate;
    });
  }

  /** Returns those that may be tried now. */
  applyPauses(line: Wrapper[]): Wrapper[] {
    // Their own pods are gone by now, so all of them see the same cluster.
    let known: string | undefined;
    return line.filter(wrapper => {
      const currentDigest = () =>
        (known ??= digestOfCluster(this.snapshot, wrapper));
      const pause = pauseAfterSetback(wrapper, currentDigest, this.now);
      if (!pause) return true;
      this.reasons.set(wrapper, pause.waiting);
      this.wakeBy(pause.until);
      return false;
    });
  }

  keepPromises(holders: Wrapper[]): void {
    const podsOf = Map.groupBy(this.snapshot.pods, wrapperKeyOfPod);
    const lateLast = holders.toSorted(
      (a, b) => Number(this.comesLate(a)) - Number(this.comesLate(b)),
    );
    for (const wrapper of lateLast) {
      const pods = podsOf.get(podKeyOfWrapper(wrapper)) ?? [];
      const late = this.comesLate(wrapper);
      if (late) this.wakeBy(endOfStart(wrapper.record));
      this.room.hold(podsToCome(wrapper, pods, isBound), late);
      this.quotas.charge({
        namespace: wrapper.namespace,
        podSets: podsToCome(wrapper, pods, exists),
        inferred: podsToCome(wrapper, pods, exists, 'inferred'),
      });
    }
  }

  /** Admits all that fit, and returns the rest. Room only shrinks, so a misfit's twins are skipped. */
  admit(candidates: Wrapper[]): Wrapper[] {
    const tooLarge = new Set<string>();
    return candidates.filter(wrapper => {
      const { podSets, shape } = wrapper;
      if (tooLarge.has(shape) || this.quotas.obstacle(wrapper)) return true;
      if (!this.room.take(podSets, this.comesLate(wrapper))) {
        tooLarge.add(shape);
        return true;
      }
      this.quotas.charge(wrapper);
      this.admitted.push(wrapper);
      return false;
    });
  }

  /** Comes last, so that the next pass over the same cluster finds the same causes. */
  explain(misfits: Wrapper[]): void {
    const diagnosis = new Diagnosis(this.room, this.snapshot.nodes);
    const byShape = new Map<string, Waiting>();
    for (const wrapper of misfits) {
      const { podSets, shape } = wrapper;
      let waiting = this.quotas.obstacle(wrapper) ?? byShape.get(shape);
      if (!waiting) {
        waiting = diagnosis.explain(podSets);
        byShape.set(shape, waiting);
      }
      this.reasons.set(wrapper, waiting);
    }
  }

  /** A StatefulSet or an operator may make its pods after those of later admissions. */
  private comesLate({ items, record }: Wrapper): boolean {
    const isStarting =
      record.phase === 'Queued' || this.now < endOfStart(record);
    return (
      isStarting &&
      items.some(item => item.inferred.length > 0 && !item.adapter.prompt)
    );
  }

  private wakeBy(time: number): void {
    if (time > this.now && time < (this.wakeAt ?? Infinity)) this.wakeAt = time;
  }
}

/** Decides which wrappers start now, and why each of the others waits. */
export function planQueue(snapshot: QueueSnapshot, now: number): QueuePlan {
  const inOrder = snapshot.wrappers
    .map(readWrapper)
    .filter(
      ({ foreign, object, record }) =>
        !foreign &&
        !object.metadata.deletionTimestamp &&
        record.phase !== 'Finished',
    )
    .sort(queueOrder(snapshot.firstSeen));

  const pass = new Pass(snapshot, now);
  const inLine = pass.applyGates(inOrder.filter(w => isJudged(w, snapshot)));
  const candidates = pass.applyPauses(inLine);
  pass.keepPromises(inOrder.filter(w => holdsRoom(w, snapshot)));
  pass.explain(pass.admit(candidates));

  const verdicts = new Map<Wrapper, Verdict>();
  for (const wrapper of pass.admitted) verdicts.set(wrapper, { admit: true });
  for (const [wrapper, waiting] of pass.reasons) {
    verdicts.set(wrapper, { admit: false, waiting });
  }
  const line = inLine.flatMap(wrapper => {
    const waiting = pass.reasons.get(wrapper);
    return waiting ? [{ wrapper, waiting }] : [];
  });
  return { verdicts, line, room: pass.room, wakeAt: pass.wakeAt };
}
