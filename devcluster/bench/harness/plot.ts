// Draws medians as bars, with a dot for each round.
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median, rounded } from './benchmark';

export interface Panel {
  title: string;
  unit: string;
  /** The last is the product's, and stands out. */
  samples: Record<string, number[]>;
}

const [WIDTH, LEFT, LONGEST, ROW, HEADING] = [680, 170, 400, 26, 40];
const COLOURS = { ink: '#1f2328', other: '#afb8c1', ours: '#54aeff' };

function drawPanel({ title, unit, samples }: Panel, top: number): string[] {
  const rows = Object.entries(samples);
  const scale = LONGEST / Math.max(...rows.flatMap(([, values]) => values));
  const x = (value: number) => Math.round(LEFT + value * scale);
  const bars = rows.flatMap(([name, values], index) => {
    const y = top + HEADING + index * ROW;
    const fill = index === rows.length - 1 ? COLOURS.ours : COLOURS.other;
    return [
      `<text x="${LEFT - 10}" y="${y + 14}" text-anchor="end">${name}</text>`,
      `<rect x="${LEFT}" y="${y}" width="${x(median(values)) - LEFT}" height="19" fill="${fill}"/>`,
      ...values.map(
        value => `<circle cx="${x(value)}" cy="${y + 9.5}" r="2.5"/>`,
      ),
      `<text x="${x(Math.max(...values)) + 10}" y="${y + 14}">${rounded(median(values))} ${unit}</text>`,
    ];
  });
  return [
    `<text x="16" y="${top + 28}" font-weight="bold">${title}</text>`,
    ...bars,
  ];
}

/** Writes `NAME.svg` into `BENCH_PLOTS`, or else the temporary directory. */
export function plot(name: string, panels: Panel[]): void {
  let height = 0;
  const shapes = panels.flatMap(panel => {
    const top = height;
    height += HEADING + Object.keys(panel.samples).length * ROW;
    return drawPanel(panel, top);
  });
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height + 36}" font-family="sans-serif" font-size="13" fill="${COLOURS.ink}">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...shapes,
    `<text x="16" y="${height + 22}" font-size="11">Bars are medians, and dots are rounds. Shorter is better.</text>`,
    '</svg>\n',
  ];
  const directory = process.env.BENCH_PLOTS || join(tmpdir(), 'mcad-bench');
  mkdirSync(directory, { recursive: true });
  const file = join(directory, `${name}.svg`);
  writeFileSync(file, svg.join('\n'));
  console.log(`Plot: ${file}`);
}
