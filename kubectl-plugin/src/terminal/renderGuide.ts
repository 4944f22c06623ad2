import type { guideToWrapper } from '@mcad/core';
import { paint, type Screen } from './screen';
import { wrap } from './text';

/** Points to a reason's entry in the docs. While those have no address, it quotes the entry too. */
export function renderGuide(
  entry: ReturnType<typeof guideToWrapper>,
  screen: Screen,
): string[] {
  if (!entry) return [];
  const { reason, text, path, url } = entry;
  return [
    `${paint(screen, 'bold', 'ABOUT')} ${reason}`,
    ...(url ? [] : wrap(text, screen.width, '  ')),
    `  ${url ?? path}`,
  ];
}
