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

    expect(step(object, complete)).toMatchObject({
      urgency: 'dispatch',
      status: { mcad: { phase: 'Finished', ending: { result: 'Succeeded' } } },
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

describe('a Job that completes before it is on record', () => {
  const sightings = [withCondition('j', 'Complete')];
  const pods = [podThat('Succeeded')];

  it('gets in one write the status that two would give it', () => {
    const confirming = step(creating, { sightings: [live('j')], pods });
    const second = step(stored(creating, confirming), { sightings, pods });

    const { status, event } = step(creating, { sightings, pods });

    expect(status.state).toBe('Completed');
    expect(status.mcad).toEqual(second.status.mcad);
    expect(event).toEqual(second.event);
    expect(status.conditions.map(({ type }) => type)).toEqual(
      expect.arrayContaining(second.status.conditions.map(({ type }) => type)),
    );
  });

  it('is only recorded while a pod of it still runs', () => {
    const { status } = step(creating, {
      sightings,
      pods: [podThat('Running')],
    });
    expect(status.mcad.phase).toBe('Running');
  });

  it('is recorded first if it expires', () => {
    const spec = { ttlSecondsAfterFinished: 0 };
    const expiring = wrapper('w', [manifest('batch/v1', 'Job', 'j', { spec })]);

    const { status } = step(admitted(expiring), { sightings, pods });

    expect(status.mcad.phase).toBe('Running');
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
