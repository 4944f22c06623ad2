import type { LogLine } from '@mcad/client';
import { stripVTControlCharacters } from 'node:util';
import { printable, printableLines } from '../terminal/printable';
import { paint, type Screen } from '../terminal/screen';

/** A log is written by someone's program, so its colours go and other control characters are spelt out. */
export function renderLogLine(
  { pod, container, time, text }: LogLine,
  screen: Screen,
  { prefix, timestamps }: { prefix: boolean; timestamps: boolean },
): string {
  const lead = [
    prefix && paint(screen, 'cyan', printable(`[${pod}/${container}]`)),
    timestamps && time,
  ].filter(Boolean);
  return [...lead, printableLines(stripVTControlCharacters(text))].join(' ');
}
