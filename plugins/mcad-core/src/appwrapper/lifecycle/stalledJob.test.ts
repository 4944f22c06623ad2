import {
  deployed,
  job,
  NOW,
  pod,
  v1beta2,
  wrapper,
} from '../../__fixtures__/queueObjects';
import { ABSENT, live, step, stored } from '../../__fixtures__/wrapperSteps';
import { toTimestamp } from '../../kube';
import { readWrapper, slimItem } from '../model';
import { standingOf } from './standing';

const IDLE = { startTime: toTimestamp(NOW), uncountedTerminatedPods: {} };
const STALL = { reason: 'JobStalled', endedAt: '', message: '' };

function attempt(record = {}, object = wrapper('w', [job('j', {})])) {
  const { status, ...rest } = deployed(object);
  const mcad = { ...status.mcad, attempts: 2, placed: undefined, ...record };
  return { ...rest, status: { ...status, mcad } };
}

/** As the controller's watch keeps it. */
function watched(status) {
  const { object } = live('j', status);
  const whole = { apiVersion: 'batch/v1', kind: 'Job', ...object };
  return { is: 'present', object: slimItem(whole) };
}

function after(seconds, object, sighting = watched(IDLE)) {
  const now = NOW + seconds * 1000;
  const next = step(object, { sightings: [sighting], now });
  return next.do === 'write' ? stored(object, next) : object;
}

it.each([
  ['v1beta1', wrapper, { state: 'Running', canrun: true }],
  ['v1beta2', v1beta2, { phase: 'Resetting' }],
])(
  'in %s, a Job that stays without pods is created again after a pause, at no cost',
  (_, make, shown) => {
    const object = attempt({}, make('w', [job('j', {})]));
    expect(after(9, object).status.mcad.phase).toBe('Running');

    const resetting = after(10, object);
    expect(resetting.status).toMatchObject(shown);
    expect(standingOf(readWrapper(resetting))).toBe('holds');
    const pausing = after(20, resetting, ABSENT);
    expect(after(22, pausing, ABSENT).status.mcad.phase).toBe('Resetting');

    const { mcad } = after(23, pausing, ABSENT).status;
    expect(mcad).toMatchObject({
      phase: 'Creating',
      attempts: 3,
      earlierAttempts: [{ reason: 'JobStalled' }],
    });
    expect([mcad.retries, mcad.ranSeconds]).toEqual([undefined, undefined]);
  },
);

it.each([
  ['is in the first attempt', { attempts: 1 }, IDLE],
  ['has stalled twice running', { earlierAttempts: [STALL, STALL] }, IDLE],
  ['has had its pods placed', { placed: true }, IDLE],
  ['still waits for the Job controller', {}, {}],
  ['counts a pod that we do not see', {}, { ...IDLE, active: 1 }],
  ['has had a pod fail', {}, { ...IDLE, failed: 1 }],
  [
    'has a pod yet to count',
    {},
    { ...IDLE, uncountedTerminatedPods: { succeeded: ['uid'] } },
  ],
  [
    'is suspended',
    {},
    { ...IDLE, conditions: [{ type: 'Suspended', status: 'True' }] },
  ],
])('a Job is left alone if it %s', (_, record, status) => {
  for (const sighting of [live('j', status), watched(status)]) {
    const { mcad } = after(30, attempt(record), sighting).status;
    expect(mcad.phase).toBe('Running');
  }
});

describe('beside another Job', () => {
  const object = attempt({}, wrapper('w', [job('k', {}), job('j', {})]));
  const done = {
    succeeded: 1,
    conditions: [{ type: 'Complete', status: 'True' }],
  };
  const podOf = (set, phase) => pod('p', {}, { of: 'w', set, phase });

  it.each([
    [
      'Resetting',
      'has a pod that waits',
      { active: 1 },
      [podOf('0-0', 'Pending')],
    ],
    ['Running', 'runs', { active: 1 }, [podOf('0-0', 'Running')]],
    ['Running', 'is done', done, []],
    [
      'Running',
      'waits, and ours has a pod after all',
      { active: 1 },
      [podOf('1-0', 'Pending')],
    ],
  ])('the wrapper is %s if that %s', (phase, _, status, pods) => {
    const sightings = [live('k', status), watched(IDLE)];
    const next = step(object, { sightings, pods, now: NOW + 30_000 });

    expect(next.status.mcad.phase).toBe(phase);
  });
});

it('is not misled by the late pod of the earlier Job, though that gets a node before it is collected', () => {
  const ownerReferences = [
    { kind: 'Job', name: 'j', uid: 'earlier', controller: true },
  ];
  const late = pod('late', {}, { of: 'w', on: 'node', ownerReferences });
  const object = attempt();
  const seen = { sightings: [watched(IDLE)], pods: [late], now: NOW + 1000 };

  const meanwhile = stored(object, step(object, seen));

  expect(after(10, meanwhile).status.mcad.phase).toBe('Resetting');
});
