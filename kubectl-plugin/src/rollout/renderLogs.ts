import type { RolloutLogs } from '@mcad/client';
import { stripVTControlCharacters } from 'node:util';
import { printableCopy, printableLines } from '../terminal/printable';
import { paint, type Screen } from '../terminal/screen';
import { paragraphs } from '../terminal/text';

const linesOf = (text: string) =>
  printableLines(stripVTControlCharacters(text).replace(/\r\n/g, '\n'))
    .replace(/\n$/, '')
    .split('\n');

/**
 * Each log whole and unwrapped, below a line that says whose it is and how it stands.
 * It takes the logs as they were read, since a `printableCopy` has no line breaks.
 */
export function renderLogs(
  { revision, logs }: RolloutLogs,
  screen: Screen,
): string[] {
  return paragraphs(
    ...logs.map(log => {
      const { text, ...about } = log;
      const { pod, container, node, state, problem, terminationMessage } =
        printableCopy(about);
      const where = `${pod}/${container} on ${node ?? 'no node'}`;
      const heading = `==> ${where}, revision ${revision}${log.kept ? ', kept' : ''}: ${state}`;
      return [
        paint(screen, 'bold', heading),
        ...(text ? linesOf(text) : []),
        ...(terminationMessage
          ? [`Its termination message: ${terminationMessage}`]
          : []),
        ...(problem ? [paint(screen, 'yellow', `No log: ${problem}`)] : []),
      ];
    }),
  );
}
