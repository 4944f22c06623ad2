// A wrapper's pod sets, as the scheduler takes them.
import {
  nodesAvoidedOnRequest,
  totalRequests,
  wishesOfSet,
  type ItemPodSet,
  type Wrapper,
} from '../appwrapper/model';
import {
  keyOfList,
  memoizeByObject,
  requiredTerms,
  sharedAnswers,
  type Pod,
} from '../kube';
import {
  acceleratorsIn,
  addResources,
  exclusivesOf,
  GPU_PRODUCTS,
  inDomain,
  inFlavor,
  podRequests,
  specAsHeld,
  withExclusives,
  type FlavorCatalog,
  type NodeRules,
  type Resources,
} from '../placement';
import type { Assignment, Demand, NodeFilter, PodSet } from '../scheduler';

/** More could pass the size of an object. @limit Node affinity entries (nodes × terms) that keep a job off reserved nodes. */
const MOST_AFFINITY_ENTRIES = 5000;

/** The pods of one job are alike. */
const requestsBySize = sharedAnswers<Resources>();

const sizeOfPod = memoizeByObject((pod: Pod) => {
  const spec = specAsHeld(pod);
  const size = JSON.stringify([
    spec.containers.map(({ resources }) => resources),
    spec.initContainers?.map(each => [each.resources, each.restartPolicy]),
    spec.resources,
    spec.overhead,
  ]);
  const requests = requestsBySize(size, () => podRequests(spec));
  const exclusives = exclusivesOf(pod.spec, pod.metadata);
  return { requests, footprint: withExclusives(requests, exclusives) };
});

export const requestsOfPod = (pod: Pod) => sizeOfPod(pod).requests;

/** What a pod takes of its node: more than a quota counts. */
export const footprintOfPod = (pod: Pod) => sizeOfPod(pod).footprint;

export const footprintOf = ({ requests, exclusives }: ItemPodSet) =>
  withExclusives(requests, exclusives);

/** Pods that share the devices of one node all need that node, and so are fitted as one. */
function sizeOf(set: ItemPodSet): Pick<PodSet, 'count' | 'requests'> {
  const [{ count, devices }, requests] = [set, footprintOf(set)];
  const shared = devices?.once?.takes;
  return shared?.size
    ? { count: 1, requests: addResources(new Map(shared), requests, count) }
    : { count, requests };
}

/** It names each resource that a set's pods take or are charged for. */
export const askedBy = (set: ItemPodSet): Resources =>
  set.devices ? totalRequests([set]) : set.requests;

/** Those that its pods ask for, or will once it is scaled up from none. */
export const acceleratorsOf = (set: ItemPodSet) =>
  acceleratorsIn(askedBy(set.count > 0 ? set : { ...set, count: 1 }));

export const withPods = (podSets: readonly ItemPodSet[]) =>
  podSets.filter(({ count }) => count > 0);

/** What a queue's context says of where pods go. */
interface Placing {
  flavors: FlavorCatalog;
  settings: { spreadsPods?: boolean };
}

/** What has been chosen for a wrapper's pod sets, by their IDs. */
type Choices = Pick<Assignment, 'flavors' | 'domains'>;

const scopesOf = memoizeByObject((_: FlavorCatalog) =>
  sharedAnswers<NodeRules>(),
);
const filtersOf = memoizeByObject((_: FlavorCatalog) =>
  sharedAnswers<NodeFilter>(),
);

function filterOf(
  { id = '', rules, rulesKey }: ItemPodSet,
  catalog: FlavorCatalog,
  { flavors, domains }: Choices,
): NodeFilter {
  const [flavor, domain] = [flavors?.[id], domains?.[id]];
  if (flavor === undefined && !domain) return { key: rulesKey, anyOf: rules };
  const key = rulesKey + JSON.stringify([flavor, domain]);
  return filtersOf(catalog)(key, () => {
    const inPool = (own: NodeRules) =>
      flavor === undefined
        ? own
        : { ...own, ...inFlavor(own, catalog, flavor), hasFlavor: true };
    const anyOf = rules
      .map(inPool)
      .map(own => (domain ? { ...own, ...inDomain(own, domain) } : own));
    const scope = scopesOf(catalog)(flavor ?? '*', () => inPool({}));
    return { key, anyOf, scope };
  });
}

export function toPodSets(
  podSets: readonly ItemPodSet[],
  wrapper?: Wrapper,
  { flavors: catalog, settings }: Placing = {
    flavors: GPU_PRODUCTS,
    settings: {},
  },
  choices: Choices = {},
): PodSet[] {
  const names = wrapper && nodesAvoidedOnRequest(wrapper.object);
  const except = names && new Set(names);
  const exceptKey = names ? keyOfList(names) : '';
  return withPods(podSets).map(set => {
    const { id, mostPerNode } = set;
    const filter = filterOf(set, catalog, choices);
    return {
      ...{ id, mostPerNode, ...sizeOf(set) },
      filter: except
        ? { ...filter, key: filter.key + exceptKey, except }
        : filter,
      topology: (wrapper ? wishesOfSet(wrapper, set) : set.wishes)?.topology,
      placesItself: set.placesItself || settings.spreadsPods,
    };
  });
}

const termsOf = ({ anyOf: [rule] }: NodeFilter) =>
  requiredTerms(rule ?? {})?.length || 1;

/** Nodes are avoided through an affinity, which only a template can be given. */
function mostNodesAvoided(
  { items, inferred }: Wrapper,
  catalog: FlavorCatalog,
  choices: Choices,
): number {
  const hasTemplates = items.every(
    item => item.podSets.length === 0 || item.inferred.length > 0,
  );
  const terms = inferred.reduce(
    (sum, set) => sum + termsOf(filterOf(set, catalog, choices)),
    0,
  );
  return hasTemplates ? Math.floor(MOST_AFFINITY_ENTRIES / terms) : 0;
}

export function demandOf(
  wrapper: Wrapper,
  context: Placing,
  choices: Choices,
): Demand {
  const { items, podSets, inferred } = wrapper;
  const isDeclared = items.some(item => item.podSets !== item.inferred);
  return {
    podSets: toPodSets(podSets, wrapper, context, choices),
    templates: isDeclared ? toPodSets(inferred, wrapper, context, choices) : [],
    hasLaterPods: inferred.some(set => set.completions > set.count),
    mostNodesAvoided: mostNodesAvoided(wrapper, context.flavors, choices),
  };
}

/** A StatefulSet or an operator may make its pods after those of later admissions. */
export const hasLatePods = ({ items }: Wrapper): boolean =>
  items.some(item => item.inferred.length > 0 && !item.adapter.prompt);
