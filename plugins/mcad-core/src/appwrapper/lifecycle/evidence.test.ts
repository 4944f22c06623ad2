import { NOW } from '../../__fixtures__/queueObjects';
import { attemptRuns, tellingFailures, withFailures } from './evidence';

const at = seconds => new Date(NOW + seconds * 1000).toISOString();
const end = (pod, seconds, reason = 'Error') => ({
  pod,
  container: 'main',
  exitCode: 137,
  reason,
  time: at(seconds),
});
const pod = (name, state, metadata = {}) => ({
  metadata: {
    name,
    uid: name,
    labels: { 'mcad.dev/pod-set': '0-' },
    ...metadata,
  },
  spec: { containers: [{ name: 'main' }] },
  status: { containerStatuses: [{ name: 'main', restartCount: 0, state }] },
});
const crashed = pod('crashed', {
  terminated: {
    exitCode: 137,
    reason: 'OOMKilled',
    finishedAt: at(0),
    message: 'private',
  },
});
const running = pod('running', { running: {} });
const leaving = pod('leaving', { running: {} }, { deletionTimestamp: at(0) });

const seeing = (record, more = {}) => ({
  wrapper: { record: { attempts: 1, ...record }, items: [{}] },
  pods: [],
  sightings: [],
  now: NOW,
  ...more,
});

describe("an attempt's failures", () => {
  it('are the first, and the first of the latest burst', () => {
    const ends = [
      end('d', 601),
      end('b', 1),
      end('a', 0),
      end('x', 90),
      end('c', 600),
    ];
    const told = tellingFailures(ends);
    expect(told.map(each => each.pod)).toEqual(['a', 'c']);
    expect(tellingFailures([...told, ...ends])).toEqual(told);
  });

  const ending = {
    result: 'Failed',
    reason: 'ItemFailed',
    message: 'Job "a" failed.',
  };
  const ended = { phase: 'Removing', attempts: 1, ending };

  it('lead the ending once, also when the pod is seen after it', () => {
    const seen = seeing(ended, { pods: [crashed] });
    const record = withFailures(seen, withFailures(seen, ended));
    expect(record.ending.message).toBe(
      'OOMKilled (exit code 137) in container "main" of pod "crashed". Job "a" failed.',
    );
    expect(JSON.stringify(record)).not.toContain('private');
  });

  it('are not blamed for a preemption', () => {
    const preempted = { ...ended, ending: { ...ending, reason: 'Preempted' } };
    const record = withFailures(seeing(ended, { pods: [crashed] }), preempted);
    expect(record).toMatchObject({
      ending: { message: ending.message },
      failures: [{ pod: 'crashed' }],
    });
  });

  it('include those whose pods are gone, and do not pass to the next attempt', () => {
    const seen = seeing(ended, { failures: [end('gone', 0)] });
    expect(withFailures(seen, ended).failures).toEqual([end('gone', 0)]);
    expect(
      withFailures(seen, { phase: 'Creating', attempts: 2 }).failures,
    ).toBeUndefined();
  });
});

describe('the logs to keep', () => {
  const item = outcome => ({ items: [{ kind: 'Job', outcome }] });
  const after = result => ({ phase: 'Removing', ending: { result } });

  it.each([
    [
      'while it runs',
      { phase: 'Running' },
      'rest',
      [crashed, running],
      ['Failed crashed'],
    ],
    [
      'when others delete a pod',
      { phase: 'Running', ...item() },
      'rest',
      [running, leaving],
      ['Deleted leaving'],
    ],
    [
      'when an operator tidies up after a success',
      { phase: 'Running', ...item('Succeeded') },
      'rest',
      [leaving],
      [],
    ],
    [
      'before a delete',
      after('Requeued'),
      'delete',
      [running, crashed],
      ['Failed crashed', 'Stopped running'],
    ],
    [
      'before a success is cleared away',
      after('Succeeded'),
      'delete',
      [running],
      [],
    ],
    [
      'of what an earlier release finished',
      { phase: 'Finished' },
      'rest',
      [crashed],
      [],
    ],
  ])('%s', (_, ...[record, step, pods, expected]) => {
    const runs = attemptRuns(seeing(record, { pods }), { do: step });
    expect(runs.map(run => `${run.cause} ${run.end.pod}`)).toEqual(expected);
  });

  it("include a failed RayJob's message", () => {
    const object = { metadata: { uid: 'r' }, status: { message: 'Traceback' } };
    const seen = seeing(
      {
        phase: 'Removing',
        items: [{ kind: 'RayJob', name: 'ray', outcome: 'Failed' }],
      },
      { sightings: [{ is: 'present', object }] },
    );
    expect(attemptRuns(seen, { do: 'delete' })).toMatchObject([
      { cause: 'Reported', text: 'Traceback' },
    ]);
  });
});
