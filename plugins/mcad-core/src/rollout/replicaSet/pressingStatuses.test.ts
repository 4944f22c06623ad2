import { pressingStatuses } from './pressingStatuses';

const n1 = { node: 'n1', since: '2026-03-01T00:00:00Z' };
const n2 = { ...n1, node: 'n2' };
const stored = {
  status: 'active',
  desired: 5,
  current: 2,
  ready: 1,
  available: 1,
  conditions: [],
  takingDown: ['a', 'b'],
  vacated: [n1, n2],
};

function isPressing(change, writes = {}) {
  const status = { ...stored, ...change };
  const statuses = [{ replicaSet: { status: stored }, status }];
  const decision = { statuses, createPods: [], deletePods: [], ...writes };
  return pressingStatuses(decision).length > 0;
}

it('lets counts wait that are on their way, also while pods are written', () => {
  const counts = { current: 4, ready: 3, available: 3 };
  expect(isPressing(counts)).toBe(false);
  expect(isPressing(counts, { deletePods: [{}] })).toBe(false);
});

it.each([
  ['fewer deletes on record', { takingDown: ['b'] }],
  ['empty records', { takingDown: undefined, vacated: undefined }],
  ['a node that is served again', { ready: 2, vacated: [n2] }],
  ['a spent budget', { waitingForBudget: true }],
])('lets %s wait, unless a pod is created or deleted', (_, change) => {
  expect(isPressing(change)).toBe(false);
  expect(isPressing(change, { createPods: [{}] })).toBe(true);
  expect(isPressing(change, { deletePods: [{}] })).toBe(true);
});

it('lets the charge for successors wait, but not that for other pods', () => {
  const charge = {
    allowance: { since: n1.since, created: 1, deleted: 0 },
    conditions: [{ type: 'PodCreation', status: 'True' }],
  };
  const successor = { isSuccessor: true };
  expect(isPressing(charge, { createPods: [successor] })).toBe(false);
  expect(isPressing(charge, { createPods: [successor, {}] })).toBe(true);
});

it.each([
  ['the last count', { current: 5, ready: 5, vacated: undefined }],
  ['another delete', { takingDown: ['c'] }],
  ['another vacated node', { vacated: [{ ...n1, node: 'n3' }] }],
  [
    'a node that is vacated again',
    { vacated: [{ ...n1, since: '2026-03-01T00:00:01Z' }] },
  ],
  ['the allowance', { allowance: { since: n1.since, created: 1, deleted: 0 } }],
  ['a verdict', { conditions: [{ type: 'Canary-Failed', status: 'True' }] }],
])('never lets %s wait', (_, change) => {
  expect(isPressing(change)).toBe(true);
});
