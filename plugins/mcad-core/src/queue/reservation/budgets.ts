// The limits on quota that a wrapper must fit: hard nodes of the trees, and ResourceQuotas.
import type { Resources } from '../../placement';
import type { Charge, Ledger } from '../../quota/Ledger';
import { podsAsDemand, type NamespaceQuotas } from '../namespaceQuotas';
import { exists, podsToCome } from '../promises';
import type { Contender } from '../turns';
import type { Stay } from './stays';
import type { Use } from './vacancies';

export interface Budget {
  left: Resources;
  /** Only what the wrapper asks for. */
  need: Resources;
  uses: Use[];
  /** Undefined for one that is not under this limit. */
  costOf(contender: Contender): Resources | undefined;
  /** The API server counts a pod for a moment after it has ended. */
  lags: boolean;
}

const pickAsked = (amounts: Resources, among: Iterable<string>): Resources => {
  const limited = new Set(among);
  return new Map([...amounts].filter(([key, n]) => n > 0n && limited.has(key)));
};

function usesOf(
  stays: readonly Stay[],
  costOf: (stay: Stay) => Resources | undefined,
): Use[] {
  const uses: Use[] = [];
  for (const stay of stays) {
    const requests = costOf(stay);
    if (requests) uses.push({ stay, requests, count: 1 });
  }
  return uses;
}

export function treeBudgets(
  { kin: { charge } }: Contender,
  ledger: Ledger,
  stays: () => readonly Stay[],
): Budget[] {
  const limits = charge.leaves.flatMap(({ path }) => path).filter(n => n.hard);
  return limits.map(node => {
    const { resources } = node.tree;
    const costOf = ({ leaves, amounts }: Charge) =>
      leaves.some(({ path }) => path.includes(node)) ? amounts : undefined;
    return {
      left: new Map(resources.map(each => [each, ledger.left(node, each)])),
      need: pickAsked(charge.amounts, resources),
      uses: usesOf(stays(), stay => costOf(stay.charge)),
      costOf: ({ kin }) => costOf(kin.charge),
      lags: false,
    };
  });
}

function demandOf({ wrapper, pods }: Stay) {
  const live = podsAsDemand(pods);
  const toCome = (by: 'podSets' | 'inferred') =>
    wrapper ? [...live, ...podsToCome(wrapper, pods, exists, by)] : live;
  return { podSets: toCome('podSets'), inferred: toCome('inferred') };
}

export function namespaceBudgets(
  { wrapper }: Contender,
  quotas: NamespaceQuotas,
  stays: () => readonly Stay[],
): Budget[] {
  const { namespace } = wrapper;
  const isNeighbour = (stay: Stay) =>
    (stay.wrapper ?? stay.pods[0]?.metadata)?.namespace === namespace;
  return quotas.allowancesOf(namespace).map(({ left, costOf }) => ({
    left,
    need: pickAsked(costOf(wrapper), left.keys()),
    uses: usesOf(stays().filter(isNeighbour), stay => costOf(demandOf(stay))),
    costOf: other =>
      other.wrapper.namespace === namespace ? costOf(other.wrapper) : undefined,
    lags: true,
  }));
}
