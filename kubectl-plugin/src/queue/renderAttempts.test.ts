import { running, screen, secondsAgo, unwrapped } from '../__fixtures__/views';
import { renderDetails } from './renderDetails';

const time = secondsAgo(5);
const end = {
  pod: 'p',
  container: 'main',
  node: 'n',
  exitCode: 137,
  reason: 'OOMKilled',
  time,
};
const OOM = 'OOMKilled (exit code 137) in container "main" of pod "p" on n';
const attempt = {
  number: 1,
  endedAt: time,
  reason: 'ItemFailed',
  message: 'It failed.',
  failures: [end],
};
const described = (view, more = {}) =>
  unwrapped(
    renderDetails(
      { notices: [], wrapper: running('train', view), ...more },
      screen(),
    ),
  );

it('names a failure once, whether or not the message does', () => {
  for (const message of ['It failed.', `${OOM}. It failed.`]) {
    expect(described({ message, failures: [end] }).split(OOM)).toHaveLength(2);
    expect(
      described({ earlierAttempts: [{ ...attempt, message }] }).split(OOM),
    ).toHaveLength(2);
  }
});

it('says why a log was not kept', () => {
  const keptLogs = [
    { ...end, attempt: 1, cause: 'Failed', lines: [], problem: 'No answer.' },
  ];
  expect(described({}, { keptLogs })).toContain(
    'Its log was not kept: No answer.',
  );
});

it('on a hub gives the command for the log', () => {
  expect(
    described({ earlierAttempts: [{ ...attempt, member: 'west' }] }),
  ).toMatch(/ended on west.*kubectl mcad logs train -n \S+ --attempt 1/s);
});
