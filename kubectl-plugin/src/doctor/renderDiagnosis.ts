import type { Check, Diagnosis } from '@mcad/client';
import { paint, type Screen, type Style } from '../terminal/screen';
import { pad, plural, wrap } from '../terminal/text';

const LOOKS: Record<Check['status'], [string, Style]> = {
  ok: ['✓', 'green'],
  warning: ['!', 'yellow'],
  failed: ['✗', 'red'],
  unknown: ['?', 'dim'],
};

function conclusion(checks: Check[]): string {
  const count = (wanted: Check['status']) =>
    checks.filter(({ status }) => status === wanted).length;
  return [
    count('failed') ? plural(count('failed'), 'problem') : 'No problem found',
    count('warning') && plural(count('warning'), 'warning'),
    count('unknown') && `${count('unknown')} not checked`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** A fix stays on one line, since it may end in a command to copy. */
export function renderDiagnosis(
  { checks }: Diagnosis,
  screen: Screen,
): string[] {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const lines = checks.flatMap(({ name, status, message, fix }) => {
    const [glyph, style] = LOOKS[status];
    const lead = `${paint(screen, style, glyph)} ${pad(name, width)}  `;
    const indent = ' '.repeat(width + 4);
    return [
      ...wrap(message, screen.width, lead),
      ...(fix ? [`${indent}Fix: ${fix}`] : []),
    ];
  });
  return [...lines, '', `${conclusion(checks)}.`];
}
