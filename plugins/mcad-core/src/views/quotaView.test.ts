import { pathTo, viewQuotas } from './quotaView';

const GPU = 'nvidia.com/gpu';

/** Each row is a name, its parent, its quota, its use, and whether it is hard. */
function treeOf(...rows) {
  const nodes = rows.map(([name, parent, quota, used, hard = !parent]) => ({
    name,
    parent,
    hard,
    quota: quota ? { [GPU]: String(quota) } : {},
    used: used ? { [GPU]: String(used) } : {},
    admitted: 0,
    waiting: 0,
  }));
  return viewQuotas([{ name: 'teams', resources: [GPU], nodes }])[0];
}

const balances = ({ nodes }) => nodes.map(node => node.resources[0].balance);

it('says who borrows, and whose quota that is', () => {
  const tree = treeOf(
    ['root', undefined, 8, 7],
    ['a', 'root', 4, 6],
    ['b', 'root', 4, 1],
  );

  expect(balances(tree)).toEqual([undefined, 'borrows 2', 'lends 2']);
  expect(tree.nodes[1]).toMatchObject({
    depth: 1,
    leaf: true,
    resources: [
      { label: 'GPU', words: '6 of 4', borrowed: '2', fraction: 1.5 },
    ],
  });
});

it('sees no loan where an owner can have all its quota now', () => {
  const tree = treeOf(
    ['root', undefined, 12, 6],
    ['a', 'root', 4, 6],
    ['b', 'root', 4, 0],
  );
  expect(balances(tree)).toEqual([undefined, 'borrows 2', undefined]);
});

it('sees no loan where quotas merely add up to more than the root', () => {
  const tree = treeOf(
    ['root', undefined, 8, 8],
    ['a', 'root', 8, 8],
    ['b', 'root', 8, 0],
  );
  expect(balances(tree)).toEqual([undefined, undefined, undefined]);
});

it('sees a loan between siblings under a hard parent, and the way to a leaf', () => {
  const tree = treeOf(
    ['root', undefined, 100, 4],
    ['lab', 'root', 4, 4, true],
    ['a', 'lab', 0, 4],
    ['b', 'lab', 4, 0],
  );

  expect(balances(tree).slice(2)).toEqual(['borrows 4', 'lends 4']);
  expect(tree.nodes[2].resources[0].fraction).toBe(1);
  expect(pathTo(tree, 'b').nodes.map(n => n.name)).toEqual([
    'root',
    'lab',
    'b',
  ]);
});

it('does not call it borrowing when a hard limit was lowered under running work', () => {
  expect(balances(treeOf(['root', undefined, 2, 3]))).toEqual([
    '1 over its limit',
  ]);
});
