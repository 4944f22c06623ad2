import { revision } from '../../__fixtures__/answers';
import { describeNode, sortIntoKinds } from './kinds';

const group = (number, health, nodes, fields = {}) => ({
  revision: number,
  health,
  canary: false,
  nodes,
  ...fields,
});

it('puts the newest revision first, and in each the worst nodes', () => {
  const { kinds, nodes } = sortIntoKinds(
    [
      group(1, 'Ready', ['n-10', 'n-9']),
      group(undefined, 'Missing', ['n-4'], { canary: true }),
      group(2, 'Ready', ['n-3']),
      group(2, 'Failing', ['n-1'], { podState: 'CrashLoopBackOff' }),
      group(2, 'Failing', ['n-2'], { podState: 'ErrImagePull' }),
    ],
    [revision(1, 'active'), revision(2, 'canary')],
  );

  expect(kinds.map(({ count }) => count)).toEqual([2, 1, 1, 2]);
  expect(nodes.map(node => `${node.name} ${describeNode(node)}`)).toEqual([
    'n-1 Revision 2 (canary): failing, CrashLoopBackOff',
    'n-2 Revision 2 (canary): failing, ErrImagePull',
    'n-3 Revision 2 (canary): ready',
    'n-4 No pod, a canary node',
    'n-9 Revision 1 (active): ready',
    'n-10 Revision 1 (active): ready',
  ]);
});

it('keeps the shape of the active revision while failed canaries come and go', () => {
  const history = [
    revision(1, 'active'),
    revision(2, 'failed'),
    revision(3, 'failed'),
  ];
  const { kinds } = sortIntoKinds([group(1, 'Ready', ['n-1'])], history);
  expect(kinds[0].generation).toBe('previous');
});
