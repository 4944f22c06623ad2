import type { KubeObject, Pod } from '@mcad/core';
import type { EtcdChange } from './history';
import {
  hasEnded,
  isStaying,
  isTrue,
  nameOf,
  ownerOf,
  REVISION,
  ROLLOUT,
} from './objects';
import type { Invariant, Violation } from './Invariant';
import type { World } from './World';

interface Rollout extends KubeObject {
  spec?: {
    strategy?: { rollingUpdate?: { maxUnavailable?: number | string } };
  };
}

const serves = (pod: Pod | undefined) =>
  isStaying(pod) && isTrue(pod?.status?.conditions, 'Ready');

function rolloutOf(pod: Pod, world: World): Rollout | undefined {
  const revision = world.get(ownerOf(pod, REVISION)?.uid);
  return revision && world.get<Rollout>(ownerOf(revision, ROLLOUT)?.uid);
}

function budgetOf({ spec }: Rollout, nodes: number): number {
  const most = spec?.strategy?.rollingUpdate?.maxUnavailable ?? 1;
  return typeof most === 'number'
    ? most
    : Math.ceil((parseFloat(most) * nodes) / 100);
}

/**
 * No node has two live pods of one roll-out, and taking a serving pod down never leaves more than
 * `maxUnavailable` nodes without one. It counts the ready nodes that the roll-out has ever served.
 */
export class WithinBudget implements Invariant {
  private readonly everServed = new Map<string, Set<string | undefined>>();

  onChange(change: EtcdChange, world: World): Violation[] {
    if (change.resource !== 'pods') return [];
    const { before, after } = change as EtcdChange<Pod>;
    const pod = after ?? before;
    const rollout = pod && rolloutOf(pod, world);
    if (!pod || !rollout || !isStaying(rollout)) return [];
    const served = this.everServed.get(rollout.metadata.uid) ?? new Set();
    this.everServed.set(rollout.metadata.uid, served);
    if (serves(after)) served.add(pod.spec.nodeName);

    const siblings = () =>
      world.pods().filter(each => rolloutOf(each, world) === rollout);
    if (after?.spec.nodeName && !before?.spec.nodeName)
      return rivalsOf(after, siblings());
    if (!serves(before) || isStaying(after)) return [];

    const serving = new Set(
      siblings()
        .filter(serves)
        .map(({ spec }) => spec.nodeName),
    );
    const down = world
      .readyNodes()
      .filter(
        ({ metadata: { name } }) => served.has(name) && !serving.has(name),
      );
    const budget = budgetOf(rollout, served.size);
    if (down.length <= budget) return [];
    const message = `deleting ${nameOf(pod)} left ${down.length} nodes without a ready pod, and maxUnavailable is ${budget}`;
    return [{ rule: 'OverBudget', subject: nameOf(rollout), message }];
  }
}

function rivalsOf(pod: Pod, siblings: Pod[]): Violation[] {
  const { nodeName } = pod.spec;
  return siblings
    .filter(
      each =>
        each !== pod && each.spec.nodeName === nodeName && !hasEnded(each),
    )
    .map(rival => ({
      rule: 'TwoPodsOnNode',
      subject: nameOf(pod),
      message: `${nameOf(rival)} was still on ${nodeName}`,
    }));
}
