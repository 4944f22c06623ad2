import type { Node, Pod } from '@mcad/core';
import {
  addTo,
  amountsOf,
  demandOf,
  requestsOf,
  type ExactAmounts,
} from './amounts';
import { hardLimits } from './hardLimits';
import type { EtcdChange } from './history';
import {
  attemptOf,
  hasEnded,
  isStaying,
  itemsOf,
  nameOf,
  phaseOf,
  type CheckedWrapper,
} from './objects';
import type { Invariant, Violation } from './Invariant';
import type { World } from './World';

/** Pods of no wrapper are under `undefined`. */
type Holdings = Map<CheckedWrapper | undefined, ExactAmounts>;

const sum = (all: ExactAmounts[]) =>
  all.reduce((total, each) => addTo(total, each), new Map());

const demandOfWrapper = (wrapper: CheckedWrapper) =>
  sum(itemsOf(wrapper).map(demandOf));

/** Names each resource that the newcomer asks for, and of which more is held than there is. */
function excesses(
  demand: ExactAmounts,
  held: ExactAmounts,
  limit: ExactAmounts,
): string[] {
  return [...limit]
    .filter(([name, most]) => demand.get(name) && (held.get(name) ?? 0) > most)
    .map(
      ([name, most]) =>
        `${(held.get(name) ?? 0) / 1000} ${name} of ${most / 1000}`,
    );
}

/**
 * No admission exceeds the nodes' total or a hard quota. What is held is counted from below: live
 * pods, and the whole demand of an admitted wrapper until the first of its pods ends. The pods of
 * an attempt that ended before it was placed are left out: they may have come after the decision.
 */
export class WithinLimits implements Invariant {
  private readonly promised = new Set<string>();
  private readonly active = new Set<string>();
  /** Wrappers whose latest attempt the controller has seen on its nodes. */
  private readonly placed = new Set<string>();

  onChange(change: EtcdChange, world: World): Violation[] {
    if (change.resource === 'pods')
      this.notePod(change as EtcdChange<Pod>, world);
    if (change.resource !== 'appwrappers') return [];
    const { before, after } = change as EtcdChange<CheckedWrapper>;
    const isActive =
      ['Creating', 'Running', 'Resetting'].includes(phaseOf(after)) &&
      isStaying(after);
    const uid = (after ?? before)?.metadata.uid ?? '';
    const isAdmission = attemptOf(after) > attemptOf(before);
    if (isAdmission) this.placed.delete(uid);
    if (after?.status?.mcad?.placed) this.placed.add(uid);
    if (after && isActive) this.active.add(uid);
    else this.active.delete(uid);
    if (!after || !isActive || after.spec?.suspend) {
      this.promised.delete(uid);
      return [];
    }
    if (!isAdmission) return [];
    this.promised.add(uid);
    return this.judge(after, world);
  }

  private notePod({ before, after }: EtcdChange<Pod>, world: World): void {
    const stops = before && !hasEnded(before) && (!after || hasEnded(after));
    if (stops)
      this.promised.delete(world.wrapperOf(before)?.metadata.uid ?? '');
  }

  private isKnownToRun({ metadata: { uid } }: CheckedWrapper): boolean {
    return this.active.has(uid) || this.placed.has(uid);
  }

  private holdings(world: World): Holdings {
    const holdings: Holdings = new Map();
    for (const pod of world.pods()) {
      if (hasEnded(pod) || !pod.spec.nodeName) continue;
      const wrapper = world.wrapperOf(pod);
      if (wrapper && !this.isKnownToRun(wrapper)) continue;
      holdings.set(
        wrapper,
        addTo(holdings.get(wrapper) ?? new Map(), requestsOf(pod.spec)),
      );
    }
    for (const uid of this.promised) {
      const wrapper = world.get<CheckedWrapper>(uid);
      if (!wrapper) continue;
      const held = holdings.get(wrapper) ?? new Map();
      for (const [resource, amount] of demandOfWrapper(wrapper)) {
        held.set(resource, Math.max(amount, held.get(resource) ?? 0));
      }
      holdings.set(wrapper, held);
    }
    return holdings;
  }

  private judge(admitted: CheckedWrapper, world: World): Violation[] {
    const holdings = [...this.holdings(world)];
    const demand = demandOfWrapper(admitted);
    const capacity = sum([
      addTo(new Map(), demand, 0),
      ...world
        .list<Node>('nodes')
        .map(({ status }) => amountsOf(status?.allocatable)),
    ]);
    const subject = nameOf(admitted);
    const overCapacity = excesses(
      demand,
      sum(holdings.map(([, held]) => held)),
      capacity,
    ).map((excess): Violation => ({
      rule: 'OverCapacity',
      subject,
      message: `with it, the nodes hold ${excess}`,
    }));
    const overQuota = hardLimits(world.list('quotasubtrees'))
      .filter(limit => limit.covers(admitted))
      .flatMap(({ name, amounts, covers }) => {
        const below = holdings.filter(
          ([wrapper]) => wrapper && covers(wrapper),
        );
        return excesses(
          demand,
          sum(below.map(([, held]) => held)),
          amounts,
        ).map((excess): Violation => ({
          rule: 'OverQuota',
          subject,
          message: `with it, ${name} holds ${excess}`,
        }));
      });
    return [...overCapacity, ...overQuota];
  }
}
