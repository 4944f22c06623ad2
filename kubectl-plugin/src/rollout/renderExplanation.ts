import type { RolloutReport } from '@mcad/client';
import { guideToRollout, type explainRollout } from '@mcad/core';
import { renderNotices } from '../queue/cells';
import { renderGuide } from '../terminal/renderGuide';
import { paint, type Screen } from '../terminal/screen';
import { labelled, paragraphs, wrap } from '../terminal/text';
import { commandFor, stateGlyph, stateWords } from './cells';
import { linesOf, progressSections } from './progressSections';

export type ExplainedRollout = RolloutReport &
  ReturnType<typeof explainRollout>;

export function renderExplanation(
  { rollout, notices, waitsFor, waysOn }: ExplainedRollout,
  screen: Screen,
): string[] {
  const facts = {
    Name: rollout.name,
    State: `${stateGlyph(rollout, screen)} ${stateWords(rollout, screen)}`,
    Why: rollout.summary,
    'Waits for': waitsFor,
  };
  const ways = waysOn.flatMap(({ text, command }) => [
    ...wrap(text, screen.width, '  - '),
    ...(command ? [`      ${commandFor(command, rollout)}`] : []),
  ]);
  return paragraphs(
    labelled(facts, screen.width),
    renderNotices(notices, screen),
    ...progressSections(rollout, screen).map(linesOf),
    ways.length ? [paint(screen, 'bold', 'WHAT MOVES IT ON'), ...ways] : [],
    renderGuide(guideToRollout(rollout), screen),
  );
}
