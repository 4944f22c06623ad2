import fc from 'fast-check';
import { GPU, NOW } from '../__fixtures__/queueObjects';
import { flatTree, forestOf, subtree } from '../__fixtures__/quotaObjects';
import { leavesFor } from '../workloads/quotaLeaves';
import { readPriorityCaps } from './priorityCaps';
import { statusOfSubtree } from '../queue/summarizeQuota';

const LATER = { creationTimestamp: '2026-03-01T11:30:00Z' };
const reasons = forest => forest.problems.map(({ reason }) => reason);
const names = forest => forest.trees.flatMap(tree => [...tree.nodes.keys()]);

describe('a forest', () => {
  it('ignores a subtree in a namespace that is no admin namespace, and one without a tree', () => {
    const forest = forestOf(
      subtree(undefined, { mine: 100 }, { namespace: 'team' }),
      subtree(undefined, { root: 1 }, { labels: {} }),
    );

    expect(forest.trees).toEqual([]);
    expect(reasons(forest)).toEqual(['NotAdminNamespace', 'NoTreeLabel']);
  });

  it.each([
    ['SecondRoot', subtree(undefined, { other: 1 }, LATER)],
    ['UnknownParent', subtree('nobody', { stray: 1 }, LATER)],
    ['UnknownParent', subtree('self', { self: 1 }, LATER)],
    ['DuplicateNode', subtree('root', { a: 99 }, LATER)],
  ])('keeps what worked when a newer object brings a %s', (reason, newer) => {
    const forest = forestOf(newer, flatTree(8, { a: 4 }));

    expect(names(forest)).toEqual(['root', 'a']);
    expect(forest.trees[0].nodes.get('a').quota.get(GPU)).toBe(4000n);
    expect(forest.problems).toMatchObject([{ reason, source: newer }]);
  });

  it.each(['lots', -1, { a: 1 }, null])(
    'counts the quantity %j as none',
    gpus => {
      const forest = forestOf(
        flatTree(8, { a: { requests: { [GPU]: gpus } } }),
      );

      expect(reasons(forest)).toEqual(['InvalidQuantity']);
      expect(forest.trees[0].nodes.get('a').quota.get(GPU)).toBe(0n);
    },
  );

  it('has each node either attached or explained, whatever the parents are', () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd', '');
    fc.assert(
      fc.property(fc.array(fc.tuple(name, name), { minLength: 1 }), edges => {
        const forest = forestOf(
          edges.map(([parent, child], i) =>
            subtree(parent, { [child]: 1 }, { name: `s${i}` }),
          ),
        );
        expect(names(forest).length + forest.problems.length).toBe(
          edges.length,
        );
      }),
      { seed: 1 },
    );
  });
});

describe('the leaf of a wrapper', () => {
  const forest = forestOf(
    flatTree(8, {
      red: { gpus: 2, namespaces: ['red'] },
      spare: { gpus: 1, namespaces: ['red'] },
      open: 2,
      default: 1,
    }),
    subtree('gone', { cut: { gpus: 1, namespaces: ['cut'] } }),
  );
  const leafOf = (namespace, label, from = forest) => {
    const found = leavesFor(from, {
      namespace,
      labels: label && { teams: label },
    });
    return found.reason ? `${found.reason}: ${found.message}` : found[0].name;
  };

  it.each([
    ['red', undefined, 'red'],
    ['red', 'spare', 'spare'],
    ['red', 'default', 'red'],
    ['other', undefined, 'default'],
    ['other', 'open', 'open'],
  ])('in %s with the label %s is %s', (namespace, label, leaf) => {
    expect(leafOf(namespace, label)).toBe(leaf);
  });

  it.each([
    [
      'other',
      'red',
      /^NoQuotaLeaf: .*bound to other namespaces.*one of: open, default\.$/,
    ],
    ['red', 'open', /^NoQuotaLeaf: .*a leaf of its own.*one of: red, spare\.$/],
    ['other', 'root', /^NoQuotaLeaf: .*is not a leaf/],
    ['other', 'gold', /^NoQuotaLeaf: There is no leaf "gold"/],
    ['cut', undefined, /^QuotaTreeBroken: .*"cut" is not one of its leaves/],
    ['cut', 'open', /^NoQuotaLeaf: .*a leaf of its own/],
  ])('in %s with the label %s is refused', (namespace, label, message) => {
    expect(leafOf(namespace, label)).toMatch(message);
  });

  it('is missing by name where a tree has no default', () => {
    expect(leafOf('x', undefined, forestOf(flatTree(8, { a: 8 })))).toBe(
      'NoQuotaLeaf: It names no leaf, and there is no leaf "default" of the quota tree "teams". Set the label "teams" to one of: a.',
    );
  });
});

describe("a subtree's status", () => {
  it('shows use and borrowing for each node, and keeps its time while it holds', () => {
    const objects = flatTree(8, { a: 2, b: 6 });
    const forest = forestOf(objects);
    const useOf = ({ name }) => new Map(name === 'b' ? [] : [[GPU, 3000n]]);

    const status = statusOfSubtree(objects[1], { forest, useOf }, NOW);

    expect(status).toMatchObject({
      totalAllocation: { allocated: { requests: { [GPU]: '3' } } },
      children: [
        { name: 'a', path: 'root/a', borrowed: { [GPU]: '1' } },
        { name: 'b', borrowed: undefined },
      ],
      conditions: [{ type: 'Ready', status: 'True' }],
    });
    expect(status.children[0].allocated.requests).toEqual({ [GPU]: '3' });
    expect(
      statusOfSubtree({ ...objects[1], status }, { forest, useOf }, NOW + 9000),
    ).toEqual(status);
  });
});

describe('a priority cap that cannot be read', () => {
  it('lifts nothing', () => {
    const annotations = { 'mcad.dev/max-priority': 'high' };
    const caps = readPriorityCaps(
      [{ metadata: { name: 'a', annotations } }],
      50,
    );

    expect(caps).toMatchObject({ malformed: ['a'], otherwise: 50 });
    expect(caps.byNamespace.get('a')).toBe(0);
  });
});
