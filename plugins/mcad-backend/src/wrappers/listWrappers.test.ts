import { wrapperQuerySchema } from '@mcad/common';
import { wrapper } from '../__fixtures__/objects';
import { listWrappers } from './listWrappers';

const wrappers = ['b/secret', 'a/mine'].map(key => wrapper(key));
const summary = {
  counts: {},
  waiting: 2,
  queue: ['secret', 'mine'].map((name, index) => ({
    uid: `uid-${name}`,
    position: index + 1,
    estimate: { startsAt: `2026-03-01T1${index}:00:00Z`, basis: ['Limit'] },
  })),
  reservation: { uid: 'uid-secret', nodes: 2, held: {} },
};

function timelinesFor(...namespaces) {
  const queue = {
    summary,
    places: new Map(),
    wrapperCaches: [{ list: () => wrappers }],
  };
  const context = {
    clusters: {
      list: () => [{ name: 'east', link: { queue }, outage: () => [] }],
    },
    owners: { of: () => [] },
    grant: {
      covers: ({ namespace }) => namespaces.includes(namespace),
      reaches: () => true,
    },
  };
  return listWrappers(context, wrapperQuerySchema.parse({ section: 'waiting' }))
    .timelines;
}

it('names in a timeline only the wrappers that its viewer may read', () => {
  const [timeline] = timelinesFor('a');

  expect(timeline.rows).toMatchObject([
    { kind: 'reserved', wrapper: undefined },
    { kind: 'expected', wrapper: { name: 'mine' } },
  ]);
  expect(JSON.stringify(timeline)).not.toContain('secret');
  expect(timelinesFor('a', 'b')[0].reservation.holder.name).toBe('secret');
  expect(timelinesFor()).toEqual([]);
});
