import {
  deployed,
  manifest,
  NOW,
  template,
  wrapper,
} from '../../__fixtures__/queueObjects';
import {
  plainJob,
  podOf,
  pyTorchJob,
  statefulSet,
} from '../../__fixtures__/workloads';
import { ABSENT, after, recordAfter } from '../../__fixtures__/wrapperSteps';
import { toTimestamp } from '../../kube';

const DAY = 86_400;
const running = (item, spec = {}, record = {}) =>
  deployed(wrapper('w', [item], spec), record);
const waitingWith = (reason, position = 0) =>
  podOf(position, 'Pending', {
    status: {
      containerStatuses: [{ name: 'main', state: { waiting: { reason } } }],
    },
  });
const initialising = state =>
  podOf(0, 'Pending', {
    status: { initContainerStatuses: [{ name: 'fetch', state }] },
  });

it.each([
  [
    'whose image cannot be pulled',
    plainJob(),
    [waitingWith('ImagePullBackOff')],
    300,
    'within 5m. The container "main" cannot get its image.',
  ],
  [
    'that has no operator',
    pyTorchJob(),
    [],
    300,
    'its operator may be missing',
  ],
  [
    'whose workers alone cannot start',
    pyTorchJob(),
    [podOf(0), waitingWith('ErrImagePull', 1)],
    300,
    'cannot get its image',
  ],
  [
    'whose last pod cannot start',
    plainJob({ completions: 2 }),
    [
      podOf(0, 'Succeeded', { name: 'done' }),
      waitingWith('CreateContainerConfigError'),
    ],
    300,
    'faulty configuration',
  ],
  [
    'that shows no error',
    plainJob(),
    [waitingWith('ContainerCreating')],
    1800,
    'within 30m. Pod "p0" was still pending.',
  ],
])(
  'a job %s gives its room back, and says why',
  (_, item, pods, seconds, why) => {
    const waiting = after(0, running(item), { pods });
    const stopping = after(seconds, waiting, { pods });

    expect(recordAfter(seconds - 1, waiting, { pods }).phase).toBe('Running');
    expect(
      after(seconds, stopping, { sightings: [ABSENT] }).status,
    ).toMatchObject({
      state: 'Failed',
      message: expect.stringContaining(why),
      mcad: { phase: 'Finished', ending: { reason: 'PodsNotStarted' } },
    });
  },
);

it.each([
  [
    'an init container that is at work',
    running(plainJob()),
    [initialising({ running: {} })],
  ],
  [
    'an init container that has only just ended',
    running(plainJob()),
    [
      initialising({
        terminated: { exitCode: 0, finishedAt: toTimestamp(NOW + DAY * 1000) },
      }),
    ],
  ],
  [
    'one stuck pod among others that run',
    running(plainJob({ parallelism: 2 })),
    [podOf(0, 'Running', { name: 'well' }), waitingWith('ErrImagePull')],
  ],
  [
    'a service that was scaled to nothing',
    running(statefulSet(), {}, { placed: true }),
    [],
  ],
  [
    'a CronJob between its runs',
    running(
      manifest('batch/v1', 'CronJob', 'j', {
        spec: { jobTemplate: { spec: { template: template() } } },
      }),
    ),
    [],
  ],
  [
    'minAvailable: -1',
    running(plainJob(), { schedulingSpec: { minAvailable: -1 } }),
    [],
  ],
])('does not stop a wrapper with %s', (_, object, pods) => {
  expect(recordAfter(DAY, after(0, object, { pods }), { pods }).phase).toBe(
    'Running',
  );
});

it('gives an error that comes late in a slow pull the whole grace', () => {
  const pods = [waitingWith('ErrImagePull')];
  expect(
    recordAfter(1299, after(1000, running(plainJob()), { pods }), { pods })
      .phase,
  ).toBe('Running');
});
