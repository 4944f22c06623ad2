import { deployed, NOW, wrapper } from '../../__fixtures__/queueObjects';
import { barePod, plainJob } from '../../__fixtures__/workloads';
import { after, live, withCondition } from '../../__fixtures__/wrapperSteps';
import { toTimestamp } from '../../kube';
import { completionAnnotations, readWrapper } from '../model';

const ADMIT = { verdict: { admit: true } };
const annotated = (object, more) => ({
  ...object,
  metadata: {
    ...object.metadata,
    annotations: { ...object.metadata.annotations, ...more },
  },
});
const marked = object =>
  annotated(object, completionAnnotations(readWrapper(object)));
const completed = marked(
  after(1, deployed(wrapper('w', [plainJob()])), {
    sightings: [withCondition('j', 'Complete')],
  }),
);

/** As the API server stores it: a new object, with no status. */
const restored = ({ metadata, spec }, more = {}) => ({
  metadata: {
    ...metadata,
    uid: 'new',
    creationTimestamp: toTimestamp(NOW),
    ...more,
  },
  spec,
});

it('marks a wrapper once, and only if it has completed', () => {
  const failed = after(1, deployed(wrapper('w', [plainJob()])), {
    sightings: [withCondition('j', 'Failed')],
  });

  expect(Object.keys(completed.metadata.annotations)).toEqual([
    'mcad.dev/completed',
  ]);
  expect(completionAnnotations(readWrapper(completed))).toBeUndefined();
  expect(completionAnnotations(readWrapper(failed))).toBeUndefined();
});

it('leaves a restored wrapper alone while its status may come, and then calls it Completed', () => {
  expect(after(9, restored(completed), ADMIT).status).toBeUndefined();
  expect(after(10, restored(completed), ADMIT).status).toMatchObject({
    state: 'Completed',
    mcad: { finishedAt: completed.status.mcad.finishedAt },
  });
});

it('does not run one whose outcome was unknown', () => {
  const fleeting = deployed(
    wrapper('w', [plainJob({ ttlSecondsAfterFinished: 0 })]),
  );
  const unknown = marked(after(1, fleeting, { sightings: [{ is: 'absent' }] }));

  expect(after(10, restored(unknown), ADMIT).status.mcad.ending.reason).toBe(
    'OutcomeUnknown',
  );
});

it('keeps the state that clients of bare Pods know', () => {
  const pods = marked(
    after(1, deployed(wrapper('w', [barePod()])), {
      sightings: [live('j', { phase: 'Succeeded' })],
    }),
  );
  expect(after(10, restored(pods)).status).toMatchObject({
    state: 'Running',
    mcad: { phase: 'Finished' },
  });
});

it('does not act again on a request to requeue that the saved run had met', () => {
  const object = deployed(
    annotated(wrapper('w', [plainJob()]), { 'mcad.dev/requeue': '1' }),
    { requeueSeen: '1' },
  );
  const rerun = marked(
    after(1, object, { sightings: [withCondition('j', 'Complete')] }),
  );

  expect(after(10, restored(rerun), ADMIT).status.state).toBe('Completed');
});

it.each([
  ['has another name', restored(completed, { name: 'copy' })],
  [
    'has other items',
    restored({
      ...completed,
      spec: wrapper('w', [plainJob({ parallelism: 2 })]).spec,
    }),
  ],
  [
    'was requeued before it was saved',
    restored(annotated(completed, { 'mcad.dev/requeue': '1' })),
  ],
])('starts one that %s at once', (_, object) => {
  expect(after(0, object, ADMIT).status.mcad.phase).toBe('Creating');
});

it('waits for the status of whatever Velero restores', () => {
  const object = restored(wrapper('w', [plainJob()]), {
    labels: { 'velero.io/restore-name': 'r' },
  });

  expect(after(9, object, ADMIT).status).toBeUndefined();
  expect(after(10, object, ADMIT).status.mcad.phase).toBe('Creating');
});
