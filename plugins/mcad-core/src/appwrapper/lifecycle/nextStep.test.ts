import {
  deployed,
  job,
  manifest,
  NOW,
  pod,
  template,
  wrapper,
} from '../../__fixtures__/queueObjects';
import {
  ABSENT,
  admitted,
  live,
  refused,
  step,
  stored,
  withCondition,
} from '../../__fixtures__/wrapperSteps';
import { toTimestamp } from '../../kube';

const oneJob = wrapper('w', [job('j', {})]);
const deployment = manifest('apps/v1', 'Deployment', 'd', {
  spec: { template: template() },
});

describe('in the queue', () => {
  it.each([
    [undefined, 'QuotaExceeded', 'explain'],
    ['QuotaExceeded', 'InsufficientResources', 'explain'],
    [undefined, 'NeverFits', 'report'],
    ['QuotaExceeded', 'Preempting', 'report'],
    ['Preempting', 'QuotaExceeded', 'report'],
    ['Reserved', 'InsufficientResources', 'report'],
  ])('knows whether a wait from %s to %s can give way', (from, to, urgency) => {
    const because = reason => ({
      verdict: { admit: false, waiting: { reason, message: reason } },
    });
    const object = from ? stored(oneJob, step(oneJob, because(from))) : oneJob;

    expect(step(object, because(to)).urgency).toBe(urgency);
  });

  it('writes a wait once, and again only for another cause', () => {
    const short = (resource, available) => ({
      verdict: {
        admit: false,
        waiting: {
          reason: 'InsufficientResources',
          message: available,
          shortfalls: [{ resource, available }],
        },
      },
    });
    const waiting = stored(oneJob, step(oneJob, short('cpu', '1')));

    expect(waiting.status).toMatchObject({
      state: 'Pending',
      queuejobstate: 'Backoff',
    });
    expect(step(waiting, { ...short('cpu', '2'), now: NOW + 9000 }).do).toBe(
      'rest',
    );
    expect(step(waiting, short('memory', '1')).do).toBe('write');
  });

  it('fails for a cluster-scoped kind', () => {
    expect(
      step(oneJob, { types: [{ namespaced: false }] }).status.message,
    ).toContain('is cluster-scoped');
  });

  it('records a valid name for generateName, and another for the next attempt', () => {
    const generated = wrapper('w', [
      { ...job('', {}), metadata: { generateName: 'x'.repeat(70) } },
    ]);
    const retried = {
      ...generated,
      status: { mcad: { phase: 'Queued', attempts: 1 } },
    };
    const [first, second] = [generated, retried].map(
      w => admitted(w).status.mcad.items[0].name,
    );

    expect(first).toMatch(/^x{58}[a-z0-9]{5}$/);
    expect(second).not.toBe(first);
  });

  it.each([
    ['is being deleted', { metadata: { deletionTimestamp: 'now' } }],
    ['another controller manages', { managedBy: 'example.test/other' }],
    ['a later release moved on', { status: { mcad: { phase: 'Migrating' } } }],
  ])('leaves alone a wrapper that %s', (_, fields) => {
    expect(
      step(wrapper('w', [job('j', {})], fields), { verdict: { admit: true } }),
    ).toEqual({ do: 'rest' });
  });
});

describe('creating', () => {
  it('looks an item up unless it is known to be absent', () => {
    expect(step(admitted(oneJob))).toEqual({ do: 'lookUp', index: 0 });
  });

  it("labels every pod template, overrides a forged UID, and drops the user's owners", () => {
    const labels = {
      'mcad.dev/appwrapper-uid': 'forged',
      'appwrapper.mcad.ibm.com': 'selected',
    };
    const ray = manifest('ray.io/v1', 'RayCluster', 'r', {
      metadata: { name: 'r', uid: 'old', ownerReferences: [{ uid: 'other' }] },
      status: { state: 'ready' },
      spec: {
        headGroupSpec: { template: { ...template(), metadata: { labels } } },
        workerGroupSpecs: [{ replicas: 0, template: template() }],
      },
    });
    const written = JSON.stringify(ray);

    const { manifest: created } = step(admitted(wrapper('w', [ray])), {
      sightings: [ABSENT],
    });

    expect(created.metadata).toMatchObject({
      namespace: 'team',
      ownerReferences: [{ uid: 'uid-w' }],
    });
    expect(created).not.toHaveProperty('status');
    expect(created.metadata).not.toHaveProperty('uid');
    expect(created.spec.headGroupSpec.template.metadata.labels).toEqual({
      'appwrapper.mcad.ibm.com': 'selected',
      'mcad.dev/appwrapper-uid': 'uid-w',
      'mcad.dev/pod-set': '0-0',
      resourceName: 'r',
    });
    expect(
      created.spec.workerGroupSpecs[0].template.metadata.labels,
    ).toMatchObject({
      'appwrapper.mcad.ibm.com': 'w',
      'mcad.dev/pod-set': '0-1',
    });
    expect(JSON.stringify(ray)).toBe(written);
  });

  it.each([
    ['a Job', { kind: 'Job', spec: {} }, 'confirm'],
    ['a Pod', { kind: 'Pod', spec: {} }, 'dispatch'],
    ['a Job that has ended', withCondition('j', 'Failed').object, 'dispatch'],
    [
      'a Job that expires',
      { spec: { ttlSecondsAfterFinished: 0 } },
      'dispatch',
    ],
    [
      'a training job that expires',
      { spec: { runPolicy: { ttlSecondsAfterFinished: 9 } } },
      'dispatch',
    ],
  ])('knows whether the record of %s can wait', (_, fields, urgency) => {
    const sighting = live('j');
    Object.assign(sighting.object, fields);

    expect(step(admitted(oneJob), { sightings: [sighting] })).toMatchObject({
      status: { mcad: { phase: 'Running' } },
      urgency,
    });
  });

  it('tries later items in a dry run before it makes any pod', () => {
    const service = name => manifest('v1', 'Service', name);
    const object = admitted(
      wrapper('w', [service('before'), job('j', {}), service('after')]),
    );
    const next = (...sightings) => step(object, { sightings });

    expect(next(ABSENT, ABSENT, ABSENT)).toMatchObject({
      do: 'create',
      index: 0,
    });
    expect(next(live('before'), ABSENT, ABSENT)).toMatchObject({
      do: 'dryRun',
      index: 2,
    });
    expect(
      next(live('before'), ABSENT, { ...ABSENT, passedDryRun: true }),
    ).toMatchObject({ do: 'create', index: 1 });
  });

  it("passes an item's labels on to a spec.template that has labels", () => {
    const labelled = job('j', {});
    labelled.metadata.labels = { team: 'lab', app: 'outer' };
    labelled.spec.template.metadata = { labels: { app: 'inner' } };

    const { manifest: created } = step(admitted(wrapper('w', [labelled])), {
      sightings: [ABSENT],
    });

    expect(created.spec.template.metadata.labels).toMatchObject({
      team: 'lab',
      app: 'inner',
    });
  });

  it('leaves out the name label where the name is too long for one', () => {
    const { manifest: created } = step(
      admitted(wrapper('w'.repeat(64), [job('j', {})])),
      { sightings: [ABSENT] },
    );
    expect(Object.keys(created.metadata.labels)).toEqual([
      'resourceName',
      'mcad.dev/appwrapper-uid',
    ]);
  });

  it('goes back to the queue when a ResourceQuota refuses an item', () => {
    const removing = stored(
      oneJob,
      step(admitted(oneJob), {
        sightings: [refused('exceeded quota: cap', 'OverQuota')],
      }),
    );

    const { status } = step(removing, { sightings: [ABSENT] });

    expect(status).toMatchObject({
      state: 'Pending',
      mcad: {
        phase: 'Queued',
        waiting: { reason: 'ResourceQuota' },
        setback: { count: 1 },
      },
    });
    expect(status.mcad.items).toBeUndefined();
  });

  it.each([
    ['a new namespace', 'NotReady'],
    ['an API server that has just started', 'NoRight'],
  ])('waits for %s to be ready, but not for ever', (_, cause) => {
    const sightings = [refused('forbidden', cause)];
    expect(step(admitted(oneJob), { sightings }).status.mcad.phase).toBe(
      'Creating',
    );
    expect(
      step(admitted(oneJob), { sightings, now: NOW + 300_000 }).status.mcad
        .ending.result,
    ).toBe('Failed');
  });

  it('keeps the status small, whatever the server says', () => {
    const { status } = step(admitted(oneJob), {
      sightings: [refused('x'.repeat(100_000))],
    });
    expect(status.message).toHaveLength(1024);
  });
});

describe('completion', () => {
  const tracked = (generictemplate, completionstatus) => ({
    generictemplate,
    completionstatus,
  });
  const stateOf = (items, sightings, pods = []) =>
    step(deployed(wrapper('w', items)), { sightings, pods }).status.state;
  const rayJob = manifest('ray.io/v1', 'RayJob', 'j');

  it.each([
    [
      'a complete Job',
      [job('j', {})],
      [withCondition('j', 'Complete')],
      'Completed',
    ],
    ['a failed Job', [job('j', {})], [withCondition('j', 'Failed')], 'Failed'],
    [
      'a condition that is False',
      [tracked(job('j', {}), 'Complete')],
      [withCondition('j', 'Complete', 'False')],
      'Running',
    ],
    [
      'keywords in any case, with spaces',
      [tracked(job('j', {}), 'complete, FAILED')],
      [withCondition('j', 'Failed')],
      'Completed',
    ],
    [
      'a failure that is no keyword',
      [tracked(job('j', {}), 'Complete')],
      [withCondition('j', 'Failed')],
      'Failed',
    ],
    [
      'a keyword that the kind never reaches',
      [tracked(job('j', {}), 'Completed')],
      [withCondition('j', 'Complete')],
      'Completed',
    ],
    [
      'one of two Jobs',
      [job('j', {}), job('k', {})],
      [withCondition('j', 'Complete'), live('k')],
      'Running',
    ],
    [
      'an untracked Job that fails',
      [tracked(job('j', {}), 'Complete'), job('k', {})],
      [live('j'), withCondition('k', 'Failed')],
      'Running',
    ],
    [
      'a tracked Service',
      [tracked(manifest('v1', 'Service', 's'), 'Complete')],
      [live('s')],
      'Running',
    ],
    [
      'a Deployment',
      [deployment],
      [withCondition('d', 'Available')],
      'Running',
    ],
    [
      'a tracked Deployment, before its pods',
      [tracked(deployment, 'Progressing')],
      [withCondition('d', 'Progressing')],
      'RunningHoldCompletion',
    ],
    [
      'a RayJob that will be retried',
      [rayJob],
      [live('j', { jobStatus: 'FAILED', jobDeploymentStatus: 'Retrying' })],
      'Running',
    ],
    [
      'a RayJob that succeeded',
      [rayJob],
      [live('j', { jobStatus: 'SUCCEEDED', jobDeploymentStatus: 'Complete' })],
      'Completed',
    ],
    [
      'a Job that was replaced',
      [job('j', {})],
      [live('j', {}, { uid: 'another' })],
      'Failed',
    ],
  ])('with %s', (_, items, sightings, state) => {
    expect(stateOf(items, sightings)).toBe(state);
  });

  it('waits for the pods of a complete Job', () => {
    const pods = [pod('p', {}, { of: 'w', on: 'n' })];
    expect(
      stateOf([job('j', {})], [withCondition('j', 'Complete')], pods),
    ).toBe('RunningHoldCompletion');
  });

  it('asks the API server before it believes that an item is gone', () => {
    const last = live('j').object;
    expect(
      step(deployed(oneJob), { sightings: [{ is: 'unknown', last }] }),
    ).toEqual({ do: 'lookUp', index: 0 });
  });

  it('tells people of a failed bare Pod, and stays Running on the wire', () => {
    const pods = ['a', 'b'].map(name =>
      manifest('v1', 'Pod', name, template()),
    );
    const sightings = [
      live('a', { phase: 'Succeeded' }),
      live('b', { phase: 'Failed', reason: 'Evicted' }),
    ];

    expect(
      step(deployed(wrapper('w', pods)), { sightings }).status,
    ).toMatchObject({
      state: 'Running',
      message: '1 of 2 pods did not succeed. Pod "b" failed: Evicted',
      mcad: { phase: 'Finished', ending: { result: 'Failed' } },
    });
  });

  it('totals more memory than fits in 32 bits', () => {
    const pods = [pod('p', { cpu: 1.5, memory: '8Gi' }, { of: 'w', on: 'n' })];
    expect(
      step(deployed(oneJob), { sightings: [live('j')], pods }).status,
    ).toMatchObject({
      running: 1,
      totalcpu: 1500,
      totalmemory: 8 * 2 ** 30,
      controllerfirstdispatchtimestamp: '2026-03-01T12:00:00.000000Z',
    });
  });
});

describe('a pod that the scheduler cannot place', () => {
  const after = (
    seconds,
    { message = '0/2 nodes are available', record = {}, ...status } = {},
  ) => {
    const condition = {
      type: 'PodScheduled',
      status: 'False',
      reason: 'Unschedulable',
      message,
    };
    const stuck = {
      ...pod('p', {}, { of: 'w' }),
      status: {
        phase: 'Pending',
        conditions: [{ ...condition, lastTransitionTime: toTimestamp(NOW) }],
        ...status,
      },
    };
    const seen = {
      sightings: [live('j')],
      pods: [stuck],
      now: NOW + seconds * 1000,
    };
    return step(deployed(oneJob, record), seen).status;
  };

  it('is listed, and sends a new wrapper back after five seconds', () => {
    expect(after(4)).toMatchObject({
      pendingpodconditions: [{ podname: 'p' }],
      mcad: { phase: 'Running' },
    });
    expect(after(5).mcad.ending).toMatchObject({
      result: 'Requeued',
      reason: 'Unschedulable',
    });
  });

  it.each([
    ['its wrapper was once fully placed', { record: { placed: true } }],
    [
      'it waits for a volume',
      { message: 'pod has unbound immediate PersistentVolumeClaims' },
    ],
    ['pods are being preempted for it', { nominatedNodeName: 'n' }],
  ])('does not when %s', (_, situation) => {
    expect(after(600, situation).mcad.phase).toBe('Running');
  });

  it('does not when its wrapper has been deployed for long', () => {
    expect(after(900).mcad.phase).toBe('Running');
  });

  it.each([
    'persistentvolumeclaim "typo" not found',
    'persistentvolumeclaim "wolfgang-data" not found',
    'persistentvolumeclaim "gang" not found',
    'persistentvolumeclaim "podgroup-1" not found',
    '0/2 nodes are available: 2 node(s) had untolerated taint {gang: gang}.',
    '0/2 nodes are available: 2 Insufficient example.test/gang.',
  ])('does when the scheduler says %s', message => {
    expect(after(5, { message }).mcad.phase).toBe('Removing');
  });

  it.each([
    'pre-filter pod p cannot find enough sibling pods, current pods number: 1',
    'PodGroup team/g gets rejected due to Pod p is unschedulable',
    '1/4 tasks in gang unschedulable: pod group is not ready, 4 Pending',
  ])('does not when a gang scheduler says %s', message => {
    expect(after(600, { message }).mcad.phase).toBe('Running');
  });
});

it('says once that an image cannot be pulled, while the kubelet goes on trying', () => {
  const seen = reason => {
    const containerStatuses = [
      { name: 'main', state: { waiting: { reason } } },
    ];
    const status = { phase: 'Pending', containerStatuses };
    const pods = [{ ...pod('p', {}, { of: 'w', on: 'n' }), status }];
    return { sightings: [live('j')], pods };
  };

  const told = stored(oneJob, step(deployed(oneJob), seen('ErrImagePull')));

  expect(told.status.message).toBe(
    'The image of container "main" cannot be pulled.',
  );
  expect(step(told, seen('ImagePullBackOff')).do).toBe('rest');
});

it('counts as placed although the pods of a finished item are gone', () => {
  const object = deployed(wrapper('w', [job('j', {}), deployment]));
  const sightings = [withCondition('j', 'Complete'), live('d')];
  const pods = [pod('p', {}, { of: 'w', on: 'n', set: '1-0' })];

  expect(step(object, { sightings, pods }).status.mcad.placed).toBe(true);
});

it('says so when no pod has come', () => {
  const sightings = [live('j')];
  const dispatched = stored(oneJob, step(deployed(oneJob), { sightings }));
  const { wakeAt } = step(dispatched, { sightings });

  const { status } = step(dispatched, { sightings, now: wakeAt });

  expect(status.message).toContain('None of its pods has been created');
});

it('gives a wrapper that could not be created another try when its items are edited, and only then', () => {
  const failed = stored(oneJob, step(wrapper('w', [{}])));

  expect(
    step({ ...wrapper('w', [{}], { priority: 1 }), status: failed.status }).do,
  ).toBe('rest');
  expect(step(failed).status.state).toBe('Pending');
});

describe('removing', () => {
  const suspended = deployed(oneJob, {
    phase: 'Removing',
    ending: { result: 'Requeued', reason: 'Suspended', message: 'held' },
  });

  it('deletes by UID, and only what the wrapper owns', () => {
    expect(step(suspended, { sightings: [live('j')] })).toEqual({
      do: 'delete',
      index: 0,
      uid: 'uid-item-j',
      resourceVersion: '1',
    });
    expect(
      step(suspended, { sightings: [live('j', {}, { ownerReferences: [] })] })
        .status.state,
    ).toBe('Pending');
  });

  it('does not queue again over leftover pods', () => {
    const pods = [pod('p', {}, { of: 'w', on: 'n', deletionTimestamp: 'now' })];
    expect(
      step(suspended, { sightings: [ABSENT], pods }).status.mcad.phase,
    ).toBe('Removing');
  });

  it('does not end while a passing error hides an item', () => {
    const failing = deployed(oneJob, {
      phase: 'Removing',
      ending: { result: 'Failed', message: 'no' },
    });
    expect(
      step(failing, { sightings: [{ is: 'refused', passing: true }] }),
    ).toEqual({ do: 'rest' });
  });
});
