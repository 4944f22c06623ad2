import type { Node, Pod } from '@mcad/core';
import {
  addTo,
  capacityOf,
  demandOf,
  requestsOf,
  withFlavor,
  type ExactAmounts,
} from './amounts';
import { hardLimits } from './hardLimits';
import type { EtcdChange } from './history';
import {
  admittedBy,
  annotationOf,
  boundBy,
  checkedWrapper,
  flavorOfNode,
  hasEnded,
  isActive,
  isStaying,
  itemsOf,
  nameOf,
  phaseOf,
  recordOf,
  type CheckedWrapper,
} from './objects';
import type { Invariant, Violation } from './Invariant';
import type { World } from './World';

/** Pods of no wrapper are under `undefined`. */
type Holdings = Map<CheckedWrapper | undefined, ExactAmounts>;

const sum = (all: ExactAmounts[]) =>
  all.reduce((total, each) => addTo(total, each), new Map());

/** It counts in a flavor only if all its pods are held to that one. */
function demandOfWrapper(wrapper: CheckedWrapper, world: World) {
  const scope = { world, namespace: wrapper.metadata.namespace };
  const [flavor, other] = new Set(
    Object.values(recordOf(wrapper).assignment?.flavors ?? {}),
  );
  const total = sum(itemsOf(wrapper).map(item => demandOf(item, scope)));
  return withFlavor(total, other === undefined ? flavor : undefined);
}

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
 * No admission exceeds the nodes' total or a hard quota, in all or in a flavor. What is held is
 * counted from below: live pods, and the whole demand of an admitted wrapper until the first of
 * its pods ends. Of an attempt that was never placed, a pod is left out only where nothing was
 * stored by which a decision could have known of it: it got its node after the attempt's removal,
 * or the wrapper was deleted before its status counted the pod.
 */
export class WithinLimits implements Invariant {
  private readonly promised = new Set<string>();
  private readonly latePods = new Set<string>();
  /** By wrapper, the pods of its attempt in the order in which they got nodes. */
  private readonly bound = new Map<string, string[]>();

  onChange(change: EtcdChange, world: World): Violation[] {
    if (change.resource === 'pods')
      this.notePod(change as EtcdChange<Pod>, world);
    const [before, after] = [change.before, change.after].map(checkedWrapper);
    const uid = (after ?? before)?.metadata.uid ?? '';
    if (before && !isStaying(after) && !recordOf(before).placed) {
      const unseen = this.bound.get(uid)?.slice(before.status?.running ?? 0);
      for (const pod of unseen ?? []) this.latePods.add(pod);
    }
    if (!after || !isActive(after) || after.spec?.suspend) {
      this.promised.delete(uid);
      return [];
    }
    if (!admittedBy(change)) return [];
    this.promised.add(uid);
    this.bound.set(uid, []);
    return this.judge(after, world);
  }

  private notePod(change: EtcdChange<Pod>, world: World): void {
    const { before, after } = change;
    const pod = after ?? before;
    const wrapper = pod && world.wrapperOf(pod);
    if (!wrapper) return;
    const { uid } = wrapper.metadata;
    if (before && !hasEnded(before) && (!after || hasEnded(after)))
      this.promised.delete(uid);
    const hasAttempt = !['Queued', 'Finished'].includes(phaseOf(wrapper));
    const isExpected =
      (isStaying(world.get(uid)) && hasAttempt) || recordOf(wrapper).placed;
    if (!boundBy(change)) return;
    if (isExpected) this.bound.get(uid)?.push(pod.metadata.uid);
    else this.latePods.add(pod.metadata.uid);
  }

  private holdings(world: World): Holdings {
    const holdings: Holdings = new Map();
    for (const pod of world.pods()) {
      const { spec, metadata } = pod;
      if (hasEnded(pod) || !spec.nodeName || this.latePods.has(metadata.uid))
        continue;
      const wrapper = world.wrapperOf(pod);
      const held = withFlavor(
        requestsOf(spec, { world, namespace: metadata.namespace }),
        flavorOfNode(world.named('nodes', spec.nodeName)),
      );
      holdings.set(wrapper, addTo(holdings.get(wrapper) ?? new Map(), held));
    }
    for (const uid of this.promised) {
      const wrapper = checkedWrapper(world.get(uid));
      if (!wrapper) continue;
      const held = holdings.get(wrapper) ?? new Map();
      for (const [resource, amount] of demandOfWrapper(wrapper, world)) {
        held.set(resource, Math.max(amount, held.get(resource) ?? 0));
      }
      holdings.set(wrapper, held);
    }
    return holdings;
  }

  private judge(admitted: CheckedWrapper, world: World): Violation[] {
    const holdings = [...this.holdings(world)];
    const demand = demandOfWrapper(admitted, world);
    const capacity = sum([
      addTo(new Map(), demand, 0),
      ...world.list<Node>('nodes').map(node => capacityOf(node, world)),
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

/** Or else its quota would have been charged for the wrong nodes. */
export const keepsToItsFlavor: Invariant = {
  onChange(change, world) {
    const pod = boundBy(change);
    const wrapper = pod && world.wrapperOf(pod);
    if (!wrapper) return [];
    const set = pod.metadata.labels?.['mcad.dev/pod-set'] ?? '';
    const assigned = recordOf(wrapper).assignment?.flavors?.[set];
    const flavor = flavorOfNode(world.named('nodes', pod.spec.nodeName)) ?? '';
    const lists = [assigned, annotationOf(wrapper, 'flavors')];
    const broken = lists.find(
      list => list && !list.split(',').includes(flavor),
    );
    if (!broken) return [];
    const message = `it is held to ${broken}, and got a node of "${flavor}"`;
    return [{ rule: 'WrongFlavor', subject: nameOf(pod), message }];
  },
};
