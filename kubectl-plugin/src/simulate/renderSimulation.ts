// The figures of each setting, side by side.
import { formatDuration, resourceLabel, type replayFigures } from '@mcad/core';
import { demandWords } from '../queue/cells';
import { paint, type Screen } from '../terminal/screen';
import { table } from '../terminal/table';
import { paragraphs, plural, wrap } from '../terminal/text';
import type { SimulationReport } from './simulateFiles';

type SimulationColumn = SimulationReport['items'][number];

const MOST_SIZES = 10;

const WAIT_ROWS: Record<
  string,
  keyof NonNullable<ReturnType<typeof replayFigures>['waits']>
> = {
  Mean: 'meanSeconds',
  Median: 'medianSeconds',
  '95th percentile': 'p95Seconds',
  Longest: 'longestSeconds',
};

const span = (seconds?: number) =>
  seconds === undefined ? '-' : formatDuration(seconds * 1000);

/** Of the demand, only what a node has least of. */
function sizeWords({
  jobs,
  pods,
  demand,
}: SimulationColumn['sizes'][number]): string {
  const [scarcest] = demandWords(demand).split(', ');
  return `${jobs} × ${scarcest}${pods > 1 ? ` in ${pods} pods` : ''}`;
}

function renderLeftWaiting({ items }: SimulationReport, screen: Screen) {
  return items.flatMap(({ settings, jobs, results }) => {
    const first = jobs.find(({ result }) => result === 'Waiting');
    if (!first) return [];
    const text = `${settings}: ${plural(results.Waiting, 'job')} left waiting, and in no figure of waits. The first is ${first.name}: ${first.message}`;
    return wrap(paint(screen, 'yellow', text), screen.width, '! ');
  });
}

export function renderSimulation(
  report: SimulationReport,
  screen: Screen,
): string[] {
  const { items, jobs, nodes } = report;
  const { use = {}, sizes = [] } = items[0] ?? {};
  const heading = (title: string) => [paint(screen, 'bold', title)];
  const row = (
    label: string,
    cell: (item: SimulationColumn) => string | number,
  ) => [`  ${label}`, ...items.map(item => String(cell(item)))];
  const rows = [
    ['', ...items.map(({ settings }) => paint(screen, 'bold', settings))],
    heading('USE'),
    ...Object.keys(use).map(resource =>
      row(
        resourceLabel(resource),
        item => `${(100 * (item.use[resource] ?? 0)).toFixed(1)}%`,
      ),
    ),
    row('All done after', item => span(item.spanSeconds)),
    heading('WAITS'),
    ...Object.entries(WAIT_ROWS).map(([label, key]) =>
      row(label, item => span(item.waits?.[key])),
    ),
    heading('95TH PERCENTILE BY SIZE'),
    ...sizes
      .slice(0, MOST_SIZES)
      .map((size, index) =>
        row(sizeWords(size), item =>
          span(item.sizes[index]?.waits?.p95Seconds),
        ),
      ),
    heading('ENDS'),
    row('Completed', ({ results }) => results.Completed),
    row('Stopped by their limit', ({ results }) => results.TimeLimit),
    row('Left waiting', ({ results }) => results.Waiting),
    row('Preemptions', ({ preemptions }) => preemptions),
    row('Run time that those lost', ({ lostSeconds }) => span(lostSeconds)),
  ];
  const more = sizes.length - MOST_SIZES;
  return paragraphs(
    [`${plural(jobs, 'job')} on ${plural(nodes, 'node')}`],
    table(rows),
    more > 0 ? [`-o json has ${plural(more, 'smaller size')} too.`] : [],
    renderLeftWaiting(report, screen),
  );
}
