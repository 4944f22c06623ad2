import { job, manifest, pod, wrapper } from '../../__fixtures__/queueObjects';
import { EVICTED_POD } from '../../__fixtures__/workloads';
import {
  ABSENT,
  admitted,
  live,
  step,
  stored,
  withCondition,
} from '../../__fixtures__/wrapperSteps';

const creating = admitted(wrapper('w', [job('j', {})]));
const podThat = phase => pod('p', {}, { on: 'n1', of: 'w', phase });

describe.each([
  ['suspended', { ...creating, spec: { ...creating.spec, suspend: true } }, {}],
  ['preempted', creating, { eviction: { by: 'team/x', message: 'For x.' } }],
])('a wrapper that is %s before its items are on record', (_, object, seen) => {
  const done = { ...seen, pods: [podThat('Succeeded')] };

  it('succeeds if its Job has completed', () => {
    const complete = { ...done, sightings: [withCondition('j', 'Complete')] };
    expect(step(object, done)).toEqual({ do: 'lookUp', index: 0 });

    const confirming = step(object, complete);

    expect(confirming.urgency).toBe('dispatch');
    expect(step(stored(object, confirming), complete).status).toMatchObject({
      mcad: { phase: 'Finished', ending: { result: 'Succeeded' } },
    });
  });

  it('creates nothing more', () => {
    const { status } = step(object, { ...done, sightings: [ABSENT] });
    expect(status.mcad.phase).toBe('Removing');
  });

  it('stops at once if no pod has succeeded', () => {
    const { status } = step(object, { ...seen, pods: [podThat('Running')] });
    expect(status.mcad.phase).toBe('Removing');
  });
});

it('does not blame a Job for a pod that was taken before it was on record', () => {
  const confirming = step(creating, {
    sightings: [live('j')],
    lostPods: [EVICTED_POD],
  });

  const { status } = step(stored(creating, confirming), {
    sightings: [withCondition('j', 'Failed')],
  });

  expect(status.mcad.ending).toMatchObject({
    result: 'Requeued',
    reason: 'PodsLost',
  });
});

it('records at once an item that expires, though the watch keeps no spec', () => {
  const spec = { ttlSecondsAfterFinished: 0 };
  const expiring = wrapper('w', [manifest('batch/v1', 'Job', 'j', { spec })]);

  expect(step(admitted(expiring), { sightings: [live('j')] })).toMatchObject({
    status: { mcad: { phase: 'Running' } },
    urgency: 'dispatch',
  });
});
