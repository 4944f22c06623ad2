import type { RolloutLogs } from '@mcad/client';
import { paint, type Screen } from '../terminal/screen';
import { paragraphs } from '../terminal/text';

/** Each log whole and unwrapped, below a line that says whose it is and how it stands. */
export function renderLogs(
  { revision, logs }: RolloutLogs,
  screen: Screen,
): string[] {
  return paragraphs(
    ...logs.map(log => {
      const { pod, container, node, state, text, problem } = log;
      const where = `${pod}/${container} on ${node ?? 'no node'}`;
      const heading = `==> ${where}, revision ${revision}${log.kept ? ', kept' : ''}: ${state}`;
      return [
        paint(screen, 'bold', heading),
        ...(text ? text.replace(/\n$/, '').split('\n') : []),
        ...(log.terminationMessage
          ? [`Its termination message: ${log.terminationMessage}`]
          : []),
        ...(problem ? [paint(screen, 'yellow', `No log: ${problem}`)] : []),
      ];
    }),
  );
}
