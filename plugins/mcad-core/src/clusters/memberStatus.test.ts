import { meta, NOW } from '../__fixtures__/queueObjects';
import { toTimestamp } from '../kube';
import { HUB_FINALIZER, HUBS_ANNOTATION, MOVE_ANNOTATION } from './api';
import { elderTwinOf, contactWith, memberMetadataChange } from './memberStatus';

describe('the cluster that a wrapper was placed on', () => {
  const placement = { member: 'east', clusterId: 'first' };
  const unreachableSince = toTimestamp(NOW - 5000);
  const contact = (health, annotations = {}) =>
    contactWith(
      placement,
      health && { object: { metadata: { annotations } }, health },
      { moveAfter: 60_000, now: NOW },
    );

  it('is lost from the stored time, but only once this hub has failed to reach it', () => {
    expect(contact({ state: 'Connecting', unreachableSince }).is).toBe(
      'awaited',
    );
    expect(contact({ state: 'Unreachable', unreachableSince }).moveAt).toBe(
      NOW + 55_000,
    );
  });

  it("is left at an operator's word without a sight of it only while it is unreachable", () => {
    const order = { [MOVE_ANNOTATION]: '' };

    expect(contact({ state: 'Invalid', unreachableSince }, order).moveAt).toBe(
      0,
    );
    expect(contact({ reachable: true, clusterId: 'first' }, order).is).toBe(
      'reachable',
    );
  });

  it.each([
    ['NoController', true, undefined],
    ['Ready', undefined, { annotations: { [MOVE_ANNOTATION]: null } }],
  ])(
    'keeps an order to move only until it has a controller: %s',
    (state, isEvacuated, change) => {
      const annotations = { [MOVE_ANNOTATION]: '', [HUBS_ANNOTATION]: 'hub' };
      const health = { state, reachable: true, clusterId: 'first' };
      const metadata = { annotations, finalizers: [HUB_FINALIZER] };

      expect(contact(health, annotations).isEvacuated).toBe(isEvacuated);
      expect(
        memberMetadataChange({ metadata }, health, { hubId: 'hub' }),
      ).toEqual(change);
    },
  );

  it('is lost when its name stands for another cluster, or for none', () => {
    for (const health of [
      { reachable: true, clusterId: 'second' },
      undefined,
    ]) {
      expect(contact(health)).toMatchObject({ is: 'lost', isRemoved: true });
    }
  });
});

it('leaves a cluster with the member that had it, though an older one is pointed at it', () => {
  const metadata = meta('older', { creationTimestamp: '2020' });
  const older = { object: { metadata }, has: 'another', reaches: 'id' };
  const incumbent = {
    object: { metadata: meta('incumbent') },
    has: 'id',
    reaches: 'id',
  };

  expect(elderTwinOf(older, [older, incumbent])).toBe('incumbent');
  expect(elderTwinOf(incumbent, [older, incumbent])).toBeUndefined();
});

it('notes a new hub on a restored member, beside the former', () => {
  const finalizers = [HUB_FINALIZER];
  const metadata = { finalizers, annotations: { [HUBS_ANNOTATION]: 'former' } };

  expect(memberMetadataChange({ metadata }, {}, { hubId: 'new' })).toEqual({
    finalizers,
    annotations: { [HUBS_ANNOTATION]: 'former,new' },
  });
});
