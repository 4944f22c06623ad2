import { UnwrittenStatuses } from './UnwrittenStatuses';

const status = { desired: 5, current: 1, ready: 1 };
const stored = { metadata: { uid: 'r', resourceVersion: '1' }, status };
const seenBy = (unwritten, replicaSet = stored) =>
  unwritten.over({ replicaSets: [replicaSet] }).replicaSets[0];

function reconcile(unwritten, now, change?) {
  const replicaSet = seenBy(unwritten);
  const statuses = change
    ? [{ replicaSet, status: { ...replicaSet.status, ...change }, events: [] }]
    : [];
  return unwritten.sort({ statuses, createPods: [], deletePods: [] }, now);
}

it('builds on what it holds, and gives that out after a second', () => {
  const unwritten = new UnwrittenStatuses();
  reconcile(unwritten, 0, { current: 2 });

  expect(reconcile(unwritten, 500, { ready: 2 }).progress).toEqual([]);
  expect(reconcile(unwritten, 1000).progress).toMatchObject([
    { status: { current: 2, ready: 2 } },
  ]);
});

it('writes what it holds with a pressing status, and not again', () => {
  const unwritten = new UnwrittenStatuses();
  reconcile(unwritten, 0, { current: 2 });

  expect(reconcile(unwritten, 1000, { takingDown: ['a'] })).toMatchObject({
    pressing: [{ status: { current: 2, takingDown: ['a'] } }],
    progress: [],
  });
});

it('drops what it held for an earlier version', () => {
  const unwritten = new UnwrittenStatuses();
  reconcile(unwritten, 0, { current: 2 });
  const newer = { metadata: { uid: 'r', resourceVersion: '2' }, status };

  expect(seenBy(unwritten, newer)).toBe(newer);
  expect(reconcile(unwritten, 1000).progress).toEqual([]);
});
