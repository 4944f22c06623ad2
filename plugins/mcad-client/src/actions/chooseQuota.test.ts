import { chooseQuota } from './chooseQuota';

describe('choosing quota', () => {
  const tree = (name, ...leaves) => ({
    name,
    nodes: [
      { name: 'root' },
      ...leaves.map(leaf => ({ name: leaf, parent: 'root' })),
    ],
  });
  const trees = [tree('gpus', 'a', 'b'), tree('cost', 'b')];

  it('finds the tree of a bare leaf, unless that is in doubt', () => {
    expect(chooseQuota([{ leaf: 'a' }], trees)).toEqual({
      quota: { gpus: 'a' },
      warnings: [],
    });
    expect(() => chooseQuota([{ leaf: 'b' }], trees)).toThrow('gpus, cost');
    expect(() => chooseQuota([{ leaf: 'b' }])).toThrow('no quota tree');
  });

  it('warns of a tree or a leaf that the cluster does not show', () => {
    const choices = [
      { tree: 'gpu', leaf: 'a' },
      { tree: 'cost', leaf: 'root' },
    ];
    expect(chooseQuota(choices, trees).warnings).toEqual([
      expect.stringContaining('no quota tree "gpu"'),
      expect.stringContaining('no leaf "root". Its leaves: b.'),
    ]);
  });
});
