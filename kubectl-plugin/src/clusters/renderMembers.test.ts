import { renderMemberBrief, renderWideMembers } from './renderMembers';

const screen = { width: 80, height: 40, colour: false, now: 60_000 };
const createdAt = new Date(0).toISOString();
const items: any = [
  {
    ...{ name: 'east', stage: 'Ready', reachable: true, nodes: 2, wrappers: 0 },
    ...{ createdAt, order: 0, labels: { a: 'b' }, message: 'Fine.' },
    resources: [
      { label: 'memory', words: '1/2Gi' },
      { label: 'GPU', words: '1/8' },
    ],
  },
  {
    ...{ name: 'west', stage: 'Unreachable', wrappers: 3, resources: [] },
    ...{ createdAt, labels: {}, namespaces: ['x'], message: 'Gone.' },
  },
];

it('gives each resource a column, and a dash to what a member lacks', () => {
  expect(
    renderWideMembers({ items }, screen).map(l => l.split(/ +/).join(' ')),
  ).toEqual([
    'NAME STATE NODES GPU MEMORY WRAPPERS AGE NAMESPACES ORDER LABELS MESSAGE',
    'east Ready 2 1/8 1/2Gi 0 1m (any) 0 a=b Fine.',
    'west Unreachable - - - 3 1m x - - Gone.',
  ]);
});

it('shows those in trouble first on the status screen', () => {
  expect(renderMemberBrief(items, screen)).toEqual([
    'MEMBERS  STATE        NODES  GPU  MEMORY  WRAPPERS',
    '  west   Unreachable  -      -    -       3',
    '  east   Ready        2      1/8  1/2Gi   0',
  ]);
});
