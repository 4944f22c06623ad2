// What each further pod of an elastic set is charged.
import type { ItemPodSet, Wrapper } from '../../appwrapper/model';
import type { QuotaNode } from '../../quota/forest';
import {
  quotaRequest,
  treeCharges,
  type Destination,
  type ElasticSet,
} from '../../scheduler';
import { FlavoredUse } from '../flavoredUse';
import { namespaceCharges, type NamespaceLimit } from '../resourceQuotas';

/** What a wrapper's pods are charged to. */
export interface Accounts {
  leaves: readonly QuotaNode[];
  limits: readonly NamespaceLimit[];
  flavors?: Destination['flavors'];
}

export function elasticSet(
  wrapper: Wrapper,
  set: ItemPodSet,
  { leaves, limits, flavors }: Accounts,
): ElasticSet {
  const { id = '', count, elastic } = set;
  const one = [{ ...set, count: 1 }];
  const quota = quotaRequest(leaves, () =>
    new FlavoredUse(leaves, flavors).ofSets(wrapper, one),
  );
  return {
    id,
    headroom: (elastic?.max ?? count) - count,
    quota: quota.amounts,
    charges: [
      ...namespaceCharges(limits, [], () => [one]),
      ...treeCharges(quota),
    ],
  };
}

/** Undefined for a wrapper that has none. */
export function elasticSetsAt(wrapper: Wrapper, accounts: Accounts) {
  const sets = wrapper.podSets.filter(set => set.elastic);
  return sets.length > 0
    ? sets.map(set => elasticSet(wrapper, set, accounts))
    : undefined;
}
