import type { Overview } from '@mcad/client';
import type { RolloutView } from '@mcad/core';
import { paint, type Screen } from '../terminal/screen';
import type { Section } from '../terminal/sections';
import { alignRow, columnWidths, totalWidth } from '../terminal/table';
import { shorten, wrap } from '../terminal/text';
import { readyCount, stateGlyph, stateWords, timeLeft } from './cells';

const URGENCY: RolloutView['verdict'][] = ['failed', 'in progress', 'done'];
const SHORTEST_NAME = 12;

function explanation({ summary, canary }: RolloutView, screen: Screen) {
  const left = canary?.clockRunning && timeLeft(canary, screen);
  return left ? `${summary}; ${left} left` : summary;
}

/** The roll-outs in `kubectl mcad status`, those in trouble first. Without any, there is no section. */
export function rolloutSection(
  { namespace, rollouts = [] }: Overview,
  screen: Screen,
): Section[] {
  if (!rollouts.length) return [];
  const rank = ({ verdict }: RolloutView) => URGENCY.indexOf(verdict);
  const shown = rollouts
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, screen.height);
  const rowsWith = (nameWidth: number) => [
    ['ROLL-OUTS', 'READY', 'STATE'],
    ...shown.map(each => {
      const name = namespace ? each.name : `${each.namespace}/${each.name}`;
      return [
        `  ${stateGlyph(each, screen)} ${shorten(name, nameWidth)}`,
        readyCount(each),
        stateWords(each, screen),
      ];
    }),
  ];
  const others = totalWidth(columnWidths(rowsWith(SHORTEST_NAME)));
  const rows = rowsWith(SHORTEST_NAME + Math.max(0, screen.width - others));
  const widths = columnWidths(rows);
  const [heading = '', ...lines] = rows.map(row => alignRow(row, widths));
  const scope = namespace ? `-n ${namespace}` : '-A';
  return [
    {
      heading: paint(screen, 'bold', heading),
      total: rollouts.length,
      entries: shown.map((each, index) => [
        lines[index] ?? '',
        ...(each.verdict === 'done'
          ? []
          : wrap(explanation(each, screen), screen.width, '    ')),
      ]),
      rest: count => [`  … ${count} more: kubectl mcad canary list ${scope}`],
    },
  ];
}
