import type { LogGlimpse } from '@mcad/client';
import {
  describeFailures,
  describeKeptLog,
  logsCommand,
  type WrapperView,
} from '@mcad/core';
import { paint, type Screen } from '../terminal/screen';
import { wrap } from '../terminal/text';

const MOST_GLIMPSES = 3;

/** How an attempt ended, and which container failed. */
export function describeAttempt(
  attempt: WrapperView['earlierAttempts'][number],
): string {
  const { number, reason, message, member } = attempt;
  const failures = Object.entries(describeFailures(attempt)).flatMap(
    ([label, words]) => (words ? `${label}: ${words}.` : []),
  );
  const where = member ? ` on ${member}` : '';
  return [
    `Attempt ${number} ended${where} (${reason}): ${message}`,
    ...failures,
  ].join('\n');
}

function renderGlimpse(log: LogGlimpse, screen: Screen): string[] {
  const { attempt, terminationMessage, problem, lines } = log;
  const notes = [
    terminationMessage && `Its termination message: ${terminationMessage}`,
    problem
      ? `Its log was not kept: ${problem}`
      : !lines.length && 'It wrote nothing.',
  ];
  const margin = `    ${paint(screen, 'cyan', '|')} `;
  return [
    ...wrap(`Attempt ${attempt}: ${describeKeptLog(log)}`, screen.width, '  '),
    ...notes.flatMap(note => (note ? wrap(note, screen.width, '    ') : [])),
    ...lines.map(line => margin + line),
  ];
}

/** The last lines of the latest attempts, and the way to the rest. */
export function renderKeptLogs(
  wrapper: WrapperView,
  glimpses: LogGlimpse[],
  screen: Screen,
): string[] {
  const onMember = wrapper.earlierAttempts.findLast(({ member }) => member);
  const attempt = glimpses.at(-1)?.attempt ?? onMember?.number;
  if (attempt === undefined) return [];
  const lead = glimpses.length
    ? 'All that is kept of an attempt:'
    : 'They are on the member that ran the attempt, and take your own credentials for it:';
  return [
    ...glimpses
      .slice(-MOST_GLIMPSES)
      .flatMap(log => renderGlimpse(log, screen)),
    ...wrap(lead, screen.width, '  '),
    `    ${logsCommand(wrapper, attempt)}`,
  ];
}
