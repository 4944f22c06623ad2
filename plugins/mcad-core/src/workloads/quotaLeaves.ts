// Which leaf of each tree a wrapper is charged to.
import type { Waiting } from '../appwrapper/api';
import { memoizeByObject } from '../kube';
import { DEFAULT_LEAF } from '../quota/api';
import type { QuotaForest, QuotaNode, QuotaTree } from '../quota/forest';

/** Who asks: the namespace is a fact, and the labels are a wish. */
export interface Claimant {
  namespace: string;
  labels?: Record<string, string>;
}

const MOST_LEAVES_NAMED = 8;

const isLeaf = (node: QuotaNode) => node.children.length === 0;

/** The names of the nodes that bind each namespace, those that were left out included. */
const bindingsOf = memoizeByObject((tree: QuotaTree) => {
  const bindings = new Map<string, string[]>();
  const attached = [...tree.nodes].map(
    ([n, node]) => [n, node.namespaces] as const,
  );
  for (const [name, namespaces] of [...attached, ...tree.lost]) {
    for (const namespace of namespaces) {
      bindings.set(namespace, [...(bindings.get(namespace) ?? []), name]);
    }
  }
  return bindings;
});

function listNames(names: readonly string[]): string {
  const shown = names.slice(0, MOST_LEAVES_NAMED).join(', ');
  return names.length > MOST_LEAVES_NAMED ? `${shown} and more` : shown;
}

const openLeavesOf = memoizeByObject((tree: QuotaTree) =>
  [...tree.nodes.values()]
    .filter(node => isLeaf(node) && node.namespaces.length === 0)
    .map(node => node.name),
);

function noLeaf(tree: QuotaTree, namespace: string, why: string): Waiting {
  const choices = bindingsOf(tree).get(namespace) ?? openLeavesOf(tree);
  const fix = choices.length
    ? `Set the label "${tree.name}" to one of: ${listNames(choices)}.`
    : 'Ask an admin to bind a leaf to this namespace.';
  return { reason: 'NoQuotaLeaf', tree: tree.name, message: `${why} ${fix}` };
}

function broken(tree: QuotaTree, what: string): Waiting {
  return {
    reason: 'QuotaTreeBroken',
    tree: tree.name,
    message: `The quota tree "${tree.name}" is broken: ${what}. An admin finds the cause with kubectl mcad quota.`,
  };
}

/** The name that a claimant asks for, or is given. */
function wishOf(tree: QuotaTree, { namespace, labels = {} }: Claimant) {
  const label = Object.hasOwn(labels, tree.name)
    ? labels[tree.name]
    : undefined;
  const bound = bindingsOf(tree).get(namespace);
  // MCAD wrote "default" onto every wrapper that had no label.
  const isSilent =
    !label || (label === DEFAULT_LEAF && !bound?.includes(label));
  const name = isSilent ? (bound?.[0] ?? DEFAULT_LEAF) : label;
  return { name, label, bound };
}

function leafIn(tree: QuotaTree, claimant: Claimant): QuotaNode | Waiting {
  if (!tree.root) return broken(tree, 'it has no root');
  const { name, label, bound } = wishOf(tree, claimant);
  const node = tree.nodes.get(name);
  const refuse = (why: string) => noLeaf(tree, claimant.namespace, why);
  const of = `"${name}" of the quota tree "${tree.name}"`;
  if (bound && !bound.includes(name)) {
    return refuse(
      `This namespace has a leaf of its own, and may not use ${of}.`,
    );
  }
  if (tree.lost.has(name) || (bound && node && !isLeaf(node))) {
    return broken(tree, `"${name}" is not one of its leaves`);
  }
  if (!node) {
    return refuse(
      label
        ? `There is no leaf ${of}.`
        : `It names no leaf, and there is no leaf ${of}.`,
    );
  }
  if (!isLeaf(node)) return refuse(`The node ${of} is not a leaf.`);
  return node.namespaces.length > 0 && !bound
    ? refuse(`The leaf ${of} is bound to other namespaces.`)
    : node;
}

/** One leaf for each tree, or why a wrapper has to wait for one. */
export function leavesFor(
  forest: QuotaForest,
  claimant: Claimant,
): QuotaNode[] | Waiting {
  const leaves: QuotaNode[] = [];
  for (const tree of forest.trees) {
    const leaf = leafIn(tree, claimant);
    if ('reason' in leaf) return leaf;
    leaves.push(leaf);
  }
  return leaves;
}

/**
 * Where work that already runs is charged: to the leaf that it was admitted to, else to the one
 * that it would get now, else to the root, where it counts as borrowing.
 */
export function leavesOfRunning(
  forest: QuotaForest,
  claimant: Claimant,
  recorded: Record<string, string> = {},
): QuotaNode[] {
  return forest.trees.flatMap(tree => {
    const known = Object.hasOwn(recorded, tree.name)
      ? tree.nodes.get(recorded[tree.name] ?? '')
      : undefined;
    const leaf = known ?? leafIn(tree, claimant);
    return 'reason' in leaf ? (tree.root ?? []) : leaf;
  });
}

/** As `record.quota` holds them. */
export function namesOfLeaves(leaves: readonly QuotaNode[]) {
  return leaves.length
    ? Object.fromEntries(leaves.map(({ tree, name }) => [tree.name, name]))
    : undefined;
}
