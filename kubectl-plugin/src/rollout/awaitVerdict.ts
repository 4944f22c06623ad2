import type { RolloutReport } from '@mcad/client';
import { printableCopy } from '../terminal/printable';
import { screenOf, type Output } from '../terminal/screen';
import { stateGlyph, stateWords } from './cells';

function progressLine(report: RolloutReport, output: Output): string {
  const { rollout, notices } = printableCopy(report);
  const [notice] = notices;
  if (notice) return `! ${notice.message}`;
  const screen = screenOf(output);
  return `${stateGlyph(rollout, screen)} ${stateWords(rollout, screen)}: ${rollout.summary}`;
}

/** Follows a roll-out until it is done or has failed, with a line for each change. Gives the last report. */
export async function awaitVerdict(
  reports: AsyncIterable<RolloutReport>,
  output: Output,
): Promise<RolloutReport | undefined> {
  let last;
  let shown;
  for await (last of reports) {
    const isOver = last.rollout.verdict !== 'in progress';
    const line = progressLine(isOver ? { ...last, notices: [] } : last, output);
    if (line !== shown) output.write(`${line}\n`);
    shown = line;
    if (isOver) break;
  }
  return last;
}
