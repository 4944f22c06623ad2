import {
  deployed,
  NOW,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import {
  barePod,
  disruptionTarget,
  exited,
  jobSet,
  plainJob,
  podOf,
  pyTorchJob,
  rayJob,
} from '../../__fixtures__/workloads';
import {
  after,
  live,
  recordAfter,
  withCondition,
} from '../../__fixtures__/wrapperSteps';
import { followPod, hasPodSucceeded, toTimestamp } from '../../kube';
import { slimItem } from '../model';

const GOING = {
  deletionTimestamp: toTimestamp(NOW + 30_000),
  deletionGracePeriodSeconds: 30,
};
const GONE = {
  deletionTimestamp: toTimestamp(NOW),
  deletionGracePeriodSeconds: 0,
};

/** The first template's pod, as it ends with this code after being told to stop. */
function interrupted(cause, code, metadata = GOING) {
  const conditions = cause ? [disruptionTarget(cause)] : [];
  const status = { conditions, containerStatuses: exited(code) };
  return podOf(0, code ? 'Failed' : 'Succeeded', {
    status,
    uid: 'uid-item-j',
    ...metadata,
  });
}

// Each way in which Kubernetes takes a pod. A kubelet and the pod collector always say `Failed`.
const INTERRUPTIONS = [
  ['a drain', 0, 'EvictionByEvictionAPI'],
  ['a drain', 143, 'EvictionByEvictionAPI'],
  ['a taint', 0, 'DeletionByTaintManager'],
  ['a taint', 143, 'DeletionByTaintManager'],
  ['a tainted device', 0, 'DeletionByDeviceTaintManager'],
  ['the scheduler', 0, 'PreemptionByScheduler'],
  ['the scheduler', 137, 'PreemptionByScheduler'],
  ['the shutdown of its node', 143, 'TerminationByKubelet'],
  ['the loss of its node', 137, 'DeletionByPodGC'],
];
const AFRESH = { result: 'Requeued', reason: 'PodsLost' };
const asItem = pod => ({
  is: 'present',
  object: {
    ...pod,
    metadata: { ...pod.metadata, ...live('j').object.metadata },
  },
});

describe.each([
  ['v1beta1', item => deployed(wrapper('w', [item]))],
  ['v1beta2', item => deployed(v1beta2('w', [item]))],
])('in %s', (_, running) => {
  it.each(INTERRUPTIONS)(
    'a bare Pod that is stopped by %s and exits with %i runs again',
    (_how, code, cause) => {
      const pod = interrupted(cause, code);
      const record = recordAfter(1, running(barePod()), {
        sightings: [asItem(pod)],
        pods: [pod],
      });

      expect(record.ending).toMatchObject(AFRESH);
      expect(record.retries).toBeUndefined();
    },
  );

  it.each([0, 143])(
    'a bare Pod that a person deletes and that exits with %i has failed',
    code => {
      const pod = interrupted(undefined, code);
      const { ending } = recordAfter(1, running(barePod()), {
        sightings: [asItem(pod)],
        pods: [pod],
      });
      expect(ending.result).toBe('Failed');
    },
  );

  describe.each([
    ['Job', plainJob(), 'Complete'],
    ['JobSet', jobSet(), 'Completed'],
    ['PyTorchJob', pyTorchJob(), 'Succeeded'],
  ])('a %s', (_kind, item, success) => {
    it.each([...INTERRUPTIONS, ['a person', 0, undefined]])(
      'that ends because %s stopped its pod, which exited with %i, runs again',
      (_how, code, cause) => {
        const noticed = after(1, running(item), {
          lostPods: [interrupted(cause, code)],
        });
        const record = recordAfter(2, noticed, {
          sightings: [withCondition('j', code ? 'Failed' : success)],
        });

        expect(record.ending).toMatchObject(AFRESH);
        expect(record.retries).toBeUndefined();
      },
    );

    it('that replaced such a pod has succeeded', () => {
      const successor = podOf(0, 'Running', {
        name: 'next',
        creationTimestamp: toTimestamp(NOW),
      });
      const noticed = after(1, running(item), {
        lostPods: [interrupted('EvictionByEvictionAPI', 0)],
      });
      const replaced = after(2, noticed, { pods: [successor] });

      expect(
        recordAfter(3, replaced, { sightings: [withCondition('j', success)] })
          .ending.result,
      ).toBe('Succeeded');
    });
  });

  it.each(INTERRUPTIONS)(
    'a RayJob whose head is stopped by %s and exits with %i is taken at its word',
    (_how, code, cause) => {
      const noticed = after(1, running(rayJob()), {
        lostPods: [interrupted(cause, code)],
      });
      const endAs = status =>
        recordAfter(2, noticed, { sightings: [live('j', status)] }).ending;

      expect(endAs({ jobDeploymentStatus: 'Failed' })).toMatchObject(AFRESH);
      expect(
        endAs({ jobDeploymentStatus: 'Complete', jobStatus: 'SUCCEEDED' })
          .result,
      ).toBe('Succeeded');
    },
  );
});

it.each([
  ['a worker beside a master', pyTorchJob(), 'Succeeded', 1],
  [
    'a pod that a success policy does without',
    plainJob({ successPolicy: { rules: [] } }),
    'Complete',
    0,
  ],
  ['one of a work queue', plainJob({ parallelism: 2 }), 'Complete', 0],
  [
    'one of a JobSet that needs any',
    jobSet({ successPolicy: { operator: 'Any' } }),
    'Completed',
    0,
  ],
])('a success stands although %s was stopped', (_, item, success, position) => {
  const lostPods = [podOf(position, 'Succeeded', GOING)];
  const { ending } = recordAfter(1, deployed(wrapper('w', [item])), {
    lostPods,
    sightings: [withCondition('j', success)],
  });
  expect(ending.result).toBe('Succeeded');
});

it('does not take another index of a Job for the successor of an interrupted one', () => {
  const ofIndex = (pod, index) => {
    pod.metadata.labels['batch.kubernetes.io/job-completion-index'] = index;
    return pod;
  };
  const later = podOf(0, 'Succeeded', {
    name: 'later',
    creationTimestamp: toTimestamp(NOW),
  });

  const { ending } = recordAfter(
    1,
    deployed(wrapper('w', [plainJob({ completions: 2 })])),
    {
      lostPods: [ofIndex(interrupted('EvictionByEvictionAPI', 0), '0')],
      pods: [ofIndex(later, '1')],
      sightings: [withCondition('j', 'Complete')],
    },
  );

  expect(ending).toMatchObject(AFRESH);
});

describe('a Job that only counts its successes, and has made a later pod', () => {
  const EVICTED = interrupted('EvictionByEvictionAPI', 0);
  const pods = [
    podOf(0, 'Succeeded', {
      name: 'later',
      creationTimestamp: toTimestamp(NOW),
    }),
  ];
  const conditions = [{ type: 'Complete', status: 'True' }];

  function endAfter(lost, status) {
    const running = deployed(wrapper('w', [plainJob({ completions: 2 })]));
    const noticed = after(1, running, { lostPods: [lost] });
    const goneOn = after(2, noticed, { pods });
    const object = slimItem(live('j', { conditions, ...status }).object);
    return recordAfter(3, goneOn, {
      pods,
      sightings: [{ is: 'present', object }],
    }).ending;
  }

  it('runs again if it took an evicted pod for one of them', () => {
    expect(endAfter(EVICTED, { succeeded: 2 })).toMatchObject(AFRESH);
  });

  it('has succeeded if it counted a failure, which may be that pod', () => {
    expect(endAfter(EVICTED, { succeeded: 2, failed: 1 }).result).toBe(
      'Succeeded',
    );
  });

  it('has succeeded if it may have stopped the pod itself, as it does when it is suspended', () => {
    expect(endAfter(interrupted(undefined, 0), { succeeded: 2 }).result).toBe(
      'Succeeded',
    );
  });
});

it('starts bare Pods afresh without waiting for those that are left', () => {
  const pod = interrupted('EvictionByEvictionAPI', 0);
  const object = deployed(
    wrapper('w', [barePod(), { ...barePod(), metadata: { name: 'k' } }]),
  );
  const sightings = [asItem(pod), live('k', { phase: 'Running' })];

  expect(
    recordAfter(1, object, { sightings, pods: [pod] }).ending,
  ).toMatchObject(AFRESH);
});

it.each([
  [
    'evicts for using too much',
    {
      reason: 'Evicted',
      conditions: [disruptionTarget('TerminationByKubelet')],
    },
  ],
  ['stops at its deadline', { reason: 'DeadlineExceeded' }],
  ['refuses', { reason: 'UnexpectedAdmissionError' }],
])('a bare Pod that its node %s has failed', (_, status) => {
  const pod = podOf(0, 'Failed', { status });
  const { ending } = recordAfter(1, deployed(wrapper('w', [barePod()])), {
    sightings: [asItem(pod)],
    pods: [pod],
  });
  expect(ending).toMatchObject({
    result: 'Failed',
    message: expect.stringContaining(status.reason),
  });
});

describe('the last version of a deleted pod that exited with 0', () => {
  const lastOf = (...versions) =>
    versions.reduce((held, pod) => followPod(pod, held), undefined);
  const done = podOf(0, 'Succeeded', {
    uid: 'uid-item-j',
    status: { containerStatuses: exited(0) },
  });

  it('has not succeeded if its deletion came first', () => {
    const versions = [
      podOf(0, 'Running', { ...GOING, uid: 'uid-item-j' }),
      interrupted(undefined, 0),
      interrupted(undefined, 0, GONE),
    ];
    expect(hasPodSucceeded(lastOf(...versions))).toBe(false);
  });

  it('has if its end came first, even in the same second', () => {
    expect(hasPodSucceeded(lastOf(done, interrupted(undefined, 0, GONE)))).toBe(
      true,
    );
  });

  it('has if a drain came upon it after its end', () => {
    const status = {
      ...done.status,
      conditions: [disruptionTarget('EvictionByEvictionAPI', NOW + 1000)],
    };
    expect(hasPodSucceeded({ ...done, status })).toBe(true);
  });

  it('has if a drain came upon it in the second of its end', () => {
    const marked = interrupted('EvictionByEvictionAPI', 0, {});
    expect(
      hasPodSucceeded(
        lastOf(done, marked, interrupted('EvictionByEvictionAPI', 0, GONE)),
      ),
    ).toBe(true);
  });
});

it('does not start bare Pods afresh for one that failed by itself, when the node of another flickers', () => {
  const failed = podOf(0, 'Failed', { uid: 'uid-item-j' });
  const object = deployed(
    wrapper('w', [barePod(), { ...barePod(), metadata: { name: 'k' } }]),
  );
  const seen = {
    sightings: [asItem(failed), live('k', { phase: 'Running' })],
    pods: [failed, podOf(0, 'Running', { name: 'k', uid: 'uid-item-k' })],
    nodeOf: () => undefined,
  };

  expect(recordAfter(1, object, seen).phase).toBe('Running');
});
