import { onlyCountsMoved } from './onlyCountsMoved';

const stored = {
  status: 'active',
  desired: 5,
  current: 2,
  ready: 1,
  available: 1,
};

it.each([
  ['counts on their way', true, { current: 4, ready: 3, available: 3 }],
  ['the last count', false, { current: 5, ready: 5, available: 5 }],
  ['a record of deletes', false, { ready: 2, takingDown: ['uid'] }],
  [
    'a verdict',
    false,
    { conditions: [{ type: 'Canary-Failed', status: 'True' }] },
  ],
])('of %s says %s', (_, expected, change) => {
  expect(onlyCountsMoved(stored, { ...stored, ...change })).toBe(expected);
});
