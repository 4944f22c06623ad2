import { InvalidSubmission, type QueueSummary } from '@mcad/core';

type TreeSummary = NonNullable<QueueSummary['quotas']>[number];

/** A leaf to charge. Without a tree, it is looked for in all. */
export interface QuotaChoice {
  tree?: string;
  leaf: string;
}

function leavesOf({ nodes }: TreeSummary): string[] {
  const parents = new Set(nodes.map(({ parent }) => parent));
  return nodes.map(({ name }) => name).filter(name => !parents.has(name));
}

const names = (trees: TreeSummary[]) =>
  trees.map(({ name }) => name).join(', ');

function treeOf(leaf: string, trees: TreeSummary[]): string {
  const withLeaf = trees.filter(tree => leavesOf(tree).includes(leaf));
  const [only, ...others] = trees.length === 1 ? trees : withLeaf;
  if (only && !others.length) return only.name;
  const known = trees.length
    ? `The trees are: ${names(trees)}`
    : 'The cluster shows no quota tree';
  throw new InvalidSubmission(
    `cannot tell which tree the quota "${leaf}" is in: give it as TREE=${leaf}. ${known}`,
  );
}

function doubtAbout(tree: string, leaf: string, trees: TreeSummary[]) {
  const found = trees.find(({ name }) => name === tree);
  if (!found) {
    return `The cluster shows no quota tree "${tree}", so the label ${tree}=${leaf} picks nothing. Its trees: ${names(trees) || 'none'}.`;
  }
  const leaves = leavesOf(found);
  return leaves.includes(leaf)
    ? []
    : `The quota tree "${tree}" has no leaf "${leaf}". Its leaves: ${leaves.join(', ')}.`;
}

/**
 * The labels that pick these leaves. A name that `trees` lacks is only a warning, since the
 * summary may be a moment old.
 *
 * @throws InvalidSubmission when the tree of a bare leaf is in doubt.
 */
export function chooseQuota(
  choices: QuotaChoice[],
  trees?: TreeSummary[],
): { quota: Record<string, string>; warnings: string[] } {
  const picked = new Map(
    choices.map(({ tree, leaf }) => [tree ?? treeOf(leaf, trees ?? []), leaf]),
  );
  return {
    quota: Object.fromEntries(picked),
    warnings: [...picked].flatMap(([tree, leaf]) =>
      trees ? doubtAbout(tree, leaf, trees) : [],
    ),
  };
}
