import { viewQuotas } from '@mcad/core';
import { screen } from '@testing-library/react';
import { cluster, lists, LONG_NAME, MARKUP } from '../__fixtures__/answers';
import { card, show } from '../__fixtures__/show';

const GPU = 'nvidia.com/gpu';

const node = (name, parent, quota, used) => ({
  name,
  parent,
  hard: !parent,
  quota: { [GPU]: quota },
  used: { [GPU]: used },
  admitted: 2,
  waiting: 1,
});

function open(...trees) {
  const quotas = viewQuotas(
    trees.map(tree => ({ name: 'teams', resources: [GPU], ...tree })),
  );
  const clusters = async () => ({
    clusters: [cluster({ quotas })],
    notices: [],
  });
  return show('/mcad?tab=quota', { ...lists(), clusters });
}

it('shows use, borrowing, lending and limits', async () => {
  await open({
    nodes: [
      node('all', undefined, '8', '8'),
      node('vision', 'all', '4', '6'),
      node('speech', 'all', '4', '2'),
    ],
  });

  const tree = await card('Quota teams');
  expect(tree.getAllByRole('row').map(row => row.textContent)).toEqual([
    'NameGPULimitAdmittedWaiting',
    'all8 of 8Hard21',
    'visionunder all6 of 4borrows 2May borrow21',
    'speechunder all2 of 4lends 2May borrow21',
  ]);
  expect(tree.getByRole('meter', { name: 'GPU of vision' })).toHaveAttribute(
    'aria-valuetext',
    '6 of 4, borrows 2',
  );
});

it('sets apart what pods outside the queue use', async () => {
  const unqueued = { [GPU]: '2' };
  await open({ nodes: [{ ...node('all', undefined, '8', '6'), unqueued }] });

  const tree = await card('Quota teams');
  expect(tree.getByRole('meter')).toHaveAttribute(
    'aria-valuetext',
    '6 of 8, 2 unqueued',
  );
  expect(tree.getByText(/never evicts them/)).toBeVisible();
});

it('shows the problems of a tree with no root, as text', async () => {
  await open({ nodes: [], problems: [MARKUP] });

  const tree = await card('Quota teams');
  expect(tree.getByText(MARKUP)).toBeVisible();
  expect(tree.queryByRole('table')).toBeNull();
});

it('shows a long name whole, and a large tree by the page', async () => {
  const leaves = Array.from({ length: 40 }, (_, i) =>
    node(`team-${i}`, 'all', '0', '0'),
  );
  await open({
    nodes: [
      node('all', undefined, '8', '0'),
      node(LONG_NAME, 'all', '1', '0'),
      ...leaves,
    ],
  });

  const tree = await card('Quota teams');
  expect(tree.getByText(LONG_NAME)).toBeVisible();
  expect(tree.getAllByRole('meter')).toHaveLength(20);
});

it('says so while quota is off', async () => {
  await open();
  expect(await screen.findByText('No quota to show')).toBeVisible();
});

it('shows fair shares, and says what they mean', async () => {
  const since = new Date().toISOString();
  const team = (name, hours) => ({
    ...node(name, 'all', '4', '0'),
    recentUse: { hours, since },
  });
  await open({
    halfLifeSeconds: 604_800,
    nodes: [
      node('all', undefined, '8', '0'),
      team('vision', 300),
      team('speech', 100),
    ],
  });

  const tree = await card('Quota teams');
  expect(tree.getByRole('row', { name: /vision/ })).toHaveTextContent(
    '1.5× usedweight 1',
  );
  expect(tree.getByText(/1× is an even share/)).toBeInTheDocument();
});
