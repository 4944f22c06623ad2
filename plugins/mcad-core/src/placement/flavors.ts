// Pools of nodes that are not interchangeable. A node is of one flavor at most.
import {
  matchesSelector,
  meetsRequirement,
  memoizeByObject,
  requiredTerms,
  type Node,
  type NodeSelectorTerm,
  type ResourceList,
  type Taint,
  type Toleration,
} from '../kube';
import { alsoRequiring, type NodeRules } from './eligibility';

/** The flavor of the nodes that have none. */
export const NO_FLAVOR = '';

/** What a `Flavor` object says. */
export interface DeclaredFlavor {
  name: string;
  nodeLabels: Readonly<Record<string, string>>;
  /** Added to the pods that are given this flavor. */
  tolerations?: Toleration[];
  autoscaled?: {
    maxNodes: number;
    node: {
      allocatable: ResourceList;
      labels?: Record<string, string>;
      taints?: Taint[];
    };
    provisioningClass?: string;
  };
}

/** Give the same object for as long as it holds: a new one has everything read again. */
export interface FlavorCatalog {
  /** Each of its values is a flavor, on the nodes that no declared one takes. */
  label: string;
  declared: readonly DeclaredFlavor[];
  /** By hostname, what stands for the label on nodes that lack it. */
  byHost?: ReadonlyMap<string, string>;
}

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';

/** The keys of the node labels that are taken to name a domain, with no job asking for it. */
export const TOPOLOGY_KEY = /rack|block|zone|clique|nvlink|switch/;

export const GPU_PRODUCTS: FlavorCatalog = {
  label: 'nvidia.com/gpu.product',
  declared: [],
};

const labelCount = ({ nodeLabels }: DeclaredFlavor) =>
  Object.keys(nodeLabels).length;

/** Of two that match a node, that with more labels takes it. */
const byPrecedence = memoizeByObject(({ declared }: FlavorCatalog) =>
  declared.toSorted(
    (a, b) => labelCount(b) - labelCount(a) || (a.name < b.name ? -1 : 1),
  ),
);

export function flavorOf(
  catalog: FlavorCatalog,
  { metadata }: { metadata: Pick<Node['metadata'], 'labels'> },
): string {
  const declared = byPrecedence(catalog).find(({ nodeLabels }) =>
    matchesSelector(metadata.labels, { matchLabels: nodeLabels }),
  );
  const { [catalog.label]: labelled, [HOSTNAME_LABEL]: host = '' } =
    metadata.labels ?? {};
  return declared?.name ?? labelled ?? catalog.byHost?.get(host) ?? NO_FLAVOR;
}

type Requirement = NonNullable<NodeSelectorTerm['matchExpressions']>[number];

const having = (labels: Record<string, string>) =>
  Object.entries(labels).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));

/** Whether all that have this value of a label fail a requirement on it. */
const rulesOut = ({ operator, values = [] }: Requirement, value: string) =>
  (operator === 'NotIn') === values.includes(value);

/**
 * The terms for those of a term's nodes that lack one of these labels. No two of them overlap, so
 * that the next pool with the same keys splits only one, and does not multiply them all.
 */
function without(term: Requirement[], { nodeLabels }: DeclaredFlavor) {
  const isApart = term.some(
    each =>
      Object.hasOwn(nodeLabels, each.key) &&
      rulesOut(each, nodeLabels[each.key] ?? ''),
  );
  if (isApart) return [term];
  const terms: Requirement[][] = [];
  let matching = term;
  for (const [key, value] of Object.entries(nodeLabels)) {
    const own = matching.find(each => each.key === key);
    const others = matching.filter(each => each !== own);
    const { operator = 'NotIn', values: known = [] } = own ?? {};
    const values =
      operator === 'In'
        ? known.filter(each => each !== value)
        : [...known, value];
    if (values.length > 0) terms.push([...others, { key, operator, values }]);
    matching = [...others, ...having({ [key]: value })];
  }
  return terms;
}

/** Those of a flavor's nodes that lack the label, if there can be any. */
function unlabelled(
  { label, byHost = new Map() }: FlavorCatalog,
  flavor: string,
): Requirement[][] {
  const isNone = flavor === NO_FLAVOR;
  const values = [...byHost.keys()]
    .filter(host => isNone || byHost.get(host) === flavor)
    .sort();
  const lacking = { key: label, operator: 'DoesNotExist' };
  if (values.length === 0) return isNone ? [[lacking]] : [];
  return [
    [
      lacking,
      { key: HOSTNAME_LABEL, operator: isNone ? 'NotIn' : 'In', values },
    ],
  ];
}

/** A node affinity's terms for exactly the nodes of one flavor. */
function flavorTerms(
  catalog: FlavorCatalog,
  flavor: string,
): NodeSelectorTerm[] {
  const declared = byPrecedence(catalog);
  const termsBehind = (ahead: DeclaredFlavor[], term: Requirement[]) =>
    ahead.reduce(
      (terms, other) => terms.flatMap(each => without(each, other)),
      [term],
    );
  const at = declared.findIndex(({ name }) => name === flavor);
  const own = declared[at];
  // An object's name may be no label's value.
  const isValue = flavor !== NO_FLAVOR && flavor.length <= 63;
  const byLabel = [
    ...(isValue ? [having({ [catalog.label]: flavor })] : []),
    ...unlabelled(catalog, flavor),
  ].flatMap(term => termsBehind(declared, term));
  const byObject = own
    ? termsBehind(declared.slice(0, at), having(own.nodeLabels))
    : [];
  const terms = [...byObject, ...byLabel];
  // An empty term admits no node, whereas no term at all would read as no rule.
  return terms.length > 0
    ? terms.map(matchExpressions => ({ matchExpressions }))
    : [{}];
}

/** What to change in a pod's rules, to hold it to one flavor and let it onto that. */
export function inFlavor(
  { affinity, tolerations }: NodeRules,
  catalog: FlavorCatalog,
  flavor: string,
): NodeRules {
  const nodeSelectorTerms = flavorTerms(catalog, flavor).flatMap(term =>
    term.matchExpressions
      ? (requiredTerms({ affinity: alsoRequiring(affinity, term) }) ?? [])
      : term,
  );
  const nodeAffinity = {
    ...affinity?.nodeAffinity,
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms },
  };
  const more = catalog.declared.find(
    ({ name }) => name === flavor,
  )?.tolerations;
  return {
    affinity: { ...affinity, nodeAffinity },
    tolerations: more ? [...(tolerations ?? []), ...more] : tolerations,
  };
}

/** The same, to hold it to the nodes with these labels. */
export const inDomain = (
  { affinity }: NodeRules,
  labels: Record<string, string>,
): NodeRules => ({
  affinity: alsoRequiring(affinity, { matchExpressions: having(labels) }),
});

/** False when a pod's own rules contradict the labels of a flavor, whatever the nodes. */
export function mayUseFlavor(
  rules: NodeRules,
  { label, declared }: FlavorCatalog,
  flavor: string,
): boolean {
  const own = declared.find(({ name }) => name === flavor)?.nodeLabels;
  const labels = own ?? (flavor === NO_FLAVOR ? {} : { [label]: flavor });
  const keys = own ? Object.keys(own) : [label];
  const allows = (requirements: Requirement[] = []) =>
    requirements.every(
      each => !keys.includes(each.key) || meetsRequirement(labels, each),
    );
  return (
    allows(having(rules.nodeSelector ?? {})) &&
    (requiredTerms(rules)?.some(term => allows(term.matchExpressions)) ?? true)
  );
}

/** The name under which a quota tree counts a resource of one flavor. */
export const flavoredResource = (flavor: string, resource: string) =>
  `${resource}@${flavor}`;

/** The inverse of `flavoredResource`. A plain resource has no flavor. */
export function splitFlavor(name: string): {
  resource: string;
  flavor?: string;
} {
  const [resource = '', flavor] = name.split('@');
  return { resource, flavor };
}
