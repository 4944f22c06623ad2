// All members' nodes share one room. A label and a selector keep each wrapper on one member.
import type { PodSet, Wrapper } from '../../appwrapper/model';
import { memoizeByObject, type Node, type Pod } from '../../kube';
import { MEMBER_LABEL } from '../../queue/room';

/** What a wrapper asks of the place where it is tried. Outside a hub, that is the wrapper itself. */
export interface Demand extends Pick<
  Wrapper,
  'namespace' | 'podSets' | 'inferred' | 'shape'
> {
  member?: string;
}

/** Two members may each have a node of one name. */
export const within = (member: string, name: string) => `${member}/${name}`;

export function nodeOn(member: string, node: Node): Node {
  const labels = { ...node.metadata.labels, [MEMBER_LABEL]: member };
  return { ...node, metadata: { ...node.metadata, labels } };
}

export function podOn(member: string, pod: Pod): Pod {
  const { nodeName } = pod.spec;
  return nodeName
    ? { ...pod, spec: { ...pod.spec, nodeName: within(member, nodeName) } }
    : pod;
}

export function pinned(member: string, podSets: readonly PodSet[]): PodSet[] {
  return podSets.map(set => ({
    ...set,
    rules: set.rules.map(rules => ({
      ...rules,
      nodeSelector: { ...rules.nodeSelector, [MEMBER_LABEL]: member },
    })),
    rulesKey: within(member, set.rulesKey),
  }));
}

const demandsOf = memoizeByObject((_: Wrapper) => new Map<string, Demand>());

export function demandOn(member: string, wrapper: Wrapper): Demand {
  const known = demandsOf(wrapper);
  const demand = known.get(member) ?? {
    member,
    namespace: wrapper.namespace,
    podSets: pinned(member, wrapper.podSets),
    inferred: wrapper.inferred,
    shape: within(member, wrapper.shape),
  };
  known.set(member, demand);
  return demand;
}
