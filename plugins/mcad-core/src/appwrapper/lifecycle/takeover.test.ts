import {
  job,
  manifest,
  NOW,
  pod,
  template,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { ABSENT, live, step, stored } from '../../__fixtures__/wrapperSteps';
import { isBound, podsToCome } from '../../workloads/podsToCome';
import { podKeyOfWrapper, readWrapper, wrapperKeyOfPod } from '../model';
import { planItemAdoption } from './adoption';
import { isEvictable, standingOf } from './standing';

const labels = { 'appwrapper.mcad.ibm.com': 'w' };
const V1 = { state: 'Running', canrun: true };
const V2 = { state: 'Running', step: 'created' };
const left = (status, items = [job('j', {})], spec = {}) =>
  wrapper('w', items, { status, ...spec });
const unowned = live('j', {}, { ownerReferences: [] });

it.each([
  [left(V1), 'holds'],
  [left(V2), 'holds'],
  [left({ state: 'Pending', canrun: true }), 'holds'],
  [left({ state: 'Pending' }), 'waits'],
  [left({ state: 'Deleted' }), 'ended'],
  [left({ state: 'Completed' }), 'ended'],
  [v1beta2('w', [job('j', {})], { status: { phase: 'Resetting' } }), 'holds'],
  [v1beta2('w', [job('j', {})], { status: { phase: 'Suspending' } }), 'leaves'],
  [v1beta2('w', [job('j', {})], { status: { phase: 'Failed' } }), 'ended'],
])(
  'reads what another controller left (%#), before anything is written',
  (object, standing) => {
    expect(standingOf(readWrapper(object))).toBe(standing);
  },
);

it('counts pods that have only the name label once, each in the set of its size', () => {
  const read = readWrapper(
    left(V2, [job('small', { cpu: 1 }), job('large', { cpu: 4 })]),
  );
  const large = pod('p', { cpu: 4 }, { on: 'n', labels });

  expect(wrapperKeyOfPod(large)).toBe(podKeyOfWrapper(read));
  expect(podsToCome(read, [large], isBound)).toMatchObject([
    { count: 1, requests: read.podSets[0].requests },
  ]);
});

it('never gives such a pod to a wrapper of that name that we started', () => {
  expect(wrapperKeyOfPod(pod('p', {}, { labels }))).not.toBe(
    podKeyOfWrapper(readWrapper(left(undefined))),
  );
});

it('holds no capacity twice for pods that MCAD v1 did not label, and still charges them', () => {
  const read = readWrapper(left(V1, [job('j', {}), job('k', {})]));

  expect(podsToCome(read, [], isBound)).toEqual([]);
  expect(podsToCome(read, [], () => false)).toHaveLength(2);
});

it('starts the grace and the run-time limit at the takeover, so nothing restarts', () => {
  const schedulingSpec = { minAvailable: 1, dispatchDuration: { limit: 600 } };
  const object = left(V2, [job('j', {})], { schedulingSpec });
  const seen = { sightings: [live('j')] };

  const taken = stored(object, step(object, seen));

  expect(taken.status.mcad.items).toMatchObject([{ uid: 'uid-item-j' }]);
  expect(step(stored(taken, step(taken, seen)), seen)).toEqual({
    do: 'rest',
    wakeAt: NOW + 300_000,
  });
});

it('deletes no object without an owner, and waits for its adoption', () => {
  const object = left(V2, [job('j', {})], { suspend: true });
  const next = before => stored(before, step(before, { sightings: [unowned] }));

  expect(isEvictable(readWrapper(next(object)))).toBe(false);
  expect(next(next(next(object))).status.message).toContain(
    'kubectl mcad adopt w -n team',
  );
  expect(step(next(next(object)), { sightings: [live('j')] }).do).toBe(
    'delete',
  );
});

it.each([
  ['its item', [{ uid: 'uid-item-j', controller: true }], 'forcePods'],
  ['anything else', [], 'write'],
])(
  'forces a stuck pod only on the ground of its owner: %s',
  (_, ownerReferences, action) => {
    const object = left(V2, [job('j', {})], { suspend: true });
    const next = before =>
      stored(before, step(before, { sightings: [live('j')] }));
    const pods = [
      pod('p', {}, { labels, ownerReferences, deletionTimestamp: 'now' }),
    ];

    expect(
      step(next(next(object)), { sightings: [ABSENT], pods, now: NOW + 1e6 })
        .do,
    ).toBe(action);
  },
);

it("removes the old controllers' finalizers, and nobody else's", () => {
  const finalizers = [
    'workload.codeflare.dev/finalizer_runner',
    'example.test/keep',
  ];
  const object = wrapper('w', [], {
    metadata: { finalizers, deletionTimestamp: 'now' },
  });
  expect(step(object)).toEqual({
    do: 'setFinalizers',
    finalizers: ['example.test/keep'],
  });
});

it.each([
  [{ labels }, {}, 'adoptable'],
  [{}, {}, 'skipped'],
  [{}, { unlabelled: true }, 'adoptable'],
  [
    { labels: { 'appwrapper.mcad.ibm.com': 'other' } },
    { unlabelled: true },
    'skipped',
  ],
  [
    { labels, ownerReferences: [{ uid: 'other', controller: true }] },
    {},
    'skipped',
  ],
])(
  'judges the adoption of an object with %j and %j',
  (metadata, options, verdict) => {
    const object = { ...manifest('v1', 'Pod', 'p', template()), metadata };
    expect(planItemAdoption(readWrapper(left(V2)), object, options).is).toBe(
      verdict,
    );
  },
);

it('asks for adoption before it runs a finished wrapper of MCAD v2 again', () => {
  const metadata = { annotations: { 'mcad.dev/requeue': '1' } };
  const object = left({ state: 'Completed', transitions: [] }, undefined, {
    metadata,
  });

  const { status } = step(stored(object, step(object)), {
    sightings: [unowned],
  });

  expect(status.message).toContain('kubectl mcad adopt');
});
