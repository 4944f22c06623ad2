// The three lists of the status screen. They share their columns.
import type { QueueReport } from '@mcad/client';
import {
  describeTimeLeft,
  howOften,
  shownName,
  silentFailure,
  timeFromNow,
  type WrapperView,
} from '@mcad/core';
import { paint, type Screen } from '../terminal/screen';
import type { Section } from '../terminal/sections';
import { alignRow, columnWidths, totalWidth } from '../terminal/table';
import { clip, shorten, wrap } from '../terminal/text';
import {
  age,
  demandWords,
  lookOf,
  paintStage,
  podCount,
  priorityCell,
} from './cells';

/** `in 25m`, `any moment` or `unknown`. */
const briefStart = ({ estimate }: WrapperView, now: number) =>
  estimate?.startsAt ? timeFromNow(estimate.startsAt, now) : 'unknown';

const MOST_FINISHED = 3;
/** The server's refusals can be long, and `describe` has them whole. */
const MOST_FAILURE_LINES = 2;
/** A column is dropped before names are cut to less than this. */
const LEAST_NAME_WIDTH = 24;
const MOST_DEMAND_WIDTH = 30;

interface Listing {
  headings: string[];
  /** Those that may fit on the screen. */
  wrappers: WrapperView[];
  /** Infinity for a list that was not read to its end. */
  total: number;
  cells(wrapper: WrapperView): string[];
}

/** As many whole amounts as fit. */
function briefDemand({ demand }: WrapperView): string {
  const words = demandWords(demand);
  if (words.length <= MOST_DEMAND_WIDTH) return words;
  const end = words.lastIndexOf(', ', MOST_DEMAND_WIDTH - ', …'.length);
  return end > 0
    ? `${words.slice(0, end)}, …`
    : shorten(words, MOST_DEMAND_WIDTH);
}

/** Adds a column right after the name, where a narrow screen does not drop it. */
const withColumn =
  (title: string, field: 'member' | 'trouble') =>
  ({ headings, cells, ...rest }: Listing): Listing => {
    const heading = rest.wrappers.some(each => each[field]) ? title : '';
    return {
      ...rest,
      headings: headings.toSpliced(1, 0, heading),
      cells: each => [each[field] ?? '', ...cells(each)],
    };
  };

function listingsOf(
  { queue, moreThan }: QueueReport,
  screen: Screen,
): Listing[] {
  const some = (wrappers: WrapperView[], most = screen.height) => ({
    wrappers: wrappers.slice(0, most),
    total: wrappers.length,
  });
  // A column of nothing but "unknown" is not worth its width.
  const hasStarts = queue.waiting.some(({ estimate }) => estimate?.startsAt);
  const hasEnds = queue.running.some(({ timeLimit }) => timeLimit?.endsAt);
  const starts = (cell: string) =>
    hasStarts || hasEnds ? [hasStarts ? cell : ''] : [];
  const ends = (cell: string) => (hasEnds ? [cell] : starts(''));
  const listings: Listing[] = [
    {
      headings: ['RUNNING', 'PODS', 'FOR', ...ends('LEFT'), 'DEMAND'],
      // A full screen must not hide those in trouble.
      ...some(
        queue.running.toSorted(
          (a, b) => Number(!a.trouble) - Number(!b.trouble),
        ),
      ),
      ...(moreThan?.running && { total: Infinity }),
      cells: each => [
        podCount(each),
        age(screen, each.admittedAt),
        ...ends(describeTimeLeft(each, screen.now) ?? '-'),
      ],
    },
    {
      headings: ['WAITING', 'PRIORITY', 'AGE', ...starts('STARTS'), 'DEMAND'],
      ...some(queue.waiting),
      ...(moreThan?.waiting && { total: Infinity }),
      cells: each => [
        priorityCell(each),
        age(screen, each.createdAt),
        ...starts(
          each.stage === 'Waiting' ? briefStart(each, screen.now) : '-',
        ),
      ],
    },
    {
      headings: ['FINISHED', 'RESULT', 'AGO', ...starts(''), 'DEMAND'],
      ...some(queue.finished, MOST_FINISHED),
      cells: each => [each.stage, age(screen, each.finishedAt), ...starts('')],
    },
  ];
  const shown = listings.filter(({ total }) => total > 0);
  const hasTrouble = shown.some(({ wrappers }) =>
    wrappers.some(each => each.trouble),
  );
  const told = hasTrouble ? shown.map(withColumn('TROUBLE', 'trouble')) : shown;
  return queue.cluster?.members
    ? told.map(withColumn('MEMBER', 'member'))
    : told;
}

/** Why one that has run is in the queue again. */
function pastOf(wrapper: WrapperView) {
  const { earlierAttempts, preemptions, preemptionCount, retries } = wrapper;
  if (earlierAttempts.at(-1)?.reason === 'Preempted') {
    return preemptions.at(-1)?.cause === 'Move'
      ? 'Stopped for a move. '
      : `Preempted ${howOften(preemptionCount)}. `;
  }
  const limit = retries.limit ? ` of ${retries.limit}` : '';
  return retries.used ? `Retry ${retries.used}${limit}. ` : '';
}

/** What goes below a wrapper's row. One that runs well or has completed needs nothing. */
function remarkOn(wrapper: WrapperView, blocked: string | undefined) {
  const { stage, message, pods, trouble } = wrapper;
  if (message === blocked) return 'Nothing is dispatched: see above.';
  if (trouble ?? wrapper.array ?? wrapper.size?.whyNotLarger) return message;
  const isWell =
    stage === 'Running' &&
    !wrapper.reason &&
    !pods.pending &&
    !pods.failed &&
    !(wrapper.podGroup && pods.running + pods.succeeded < pods.expected) &&
    !silentFailure(wrapper.failures);
  if (isWell || stage === 'Completed') return undefined;
  const isInTransition = ['Starting', 'Retrying', 'Stopping'].includes(stage);
  if (isInTransition) return `${stage}: ${message}`;
  return stage === 'Waiting' ? `${pastOf(wrapper)}${message}` : message;
}

/** Gives the first column what the others leave, and drops them from the right if need be. */
function fitColumns([first = 0, ...others]: number[], width: number): number[] {
  const spare = () => width - totalWidth([0, ...others]);
  while (others.length && spare() < Math.min(first, LEAST_NAME_WIDTH)) {
    others.pop();
  }
  return [Math.min(first, spare()), ...others];
}

const markOf = (wrapper: WrapperView) =>
  wrapper.position ? String(wrapper.position) : lookOf(wrapper).glyph;

export function wrapperSections(
  report: QueueReport,
  screen: Screen,
): Section[] {
  const { namespace, queue } = report;
  const listings = listingsOf(report, screen);
  const marks = listings.flatMap(({ wrappers }) => wrappers.map(markOf));
  const markWidth = Math.max(3, ...marks.map(mark => mark.length));
  const indent = ' '.repeat(markWidth + 1);
  const nameOf = (wrapper: WrapperView) =>
    (namespace ? '' : `${wrapper.namespace}/`) +
    shownName({ ...wrapper, group: undefined }) +
    (wrapper.group ? ' (legacy)' : '');
  const cellsOf = (listing: Listing, wrapper: WrapperView) => [
    ...listing.cells(wrapper),
    briefDemand(wrapper),
  ];
  const rows = listings.flatMap(listing => [
    listing.headings,
    ...listing.wrappers.map(each => [
      indent + nameOf(each),
      ...cellsOf(listing, each),
    ]),
  ]);
  const widths = fitColumns(columnWidths(rows), screen.width);

  const entry = (listing: Listing, wrapper: WrapperView) => {
    const mark = markOf(wrapper).padStart(markWidth);
    const name = shorten(nameOf(wrapper), (widths[0] ?? 0) - indent.length);
    const title = `${paintStage(screen, wrapper, mark)} ${name}`;
    const remark = remarkOn(wrapper, queue.cluster?.blocked);
    const most = wrapper.stage === 'Failed' ? MOST_FAILURE_LINES : Infinity;
    const below = remark
      ? clip(remark, screen.width - indent.length, most)
      : [];
    return [
      alignRow([title, ...cellsOf(listing, wrapper)], widths),
      ...below.map(line => indent + paintStage(screen, wrapper, line)),
    ];
  };
  const command = `kubectl mcad list ${namespace ? `-n ${namespace}` : '-A'}`;
  return listings.map(listing => ({
    heading: paint(screen, 'bold', alignRow(listing.headings, widths)),
    entries: listing.wrappers.map(wrapper => entry(listing, wrapper)),
    total: listing.total,
    rest: count =>
      wrap(
        paint(
          screen,
          'dim',
          `${count < Infinity ? count : 'many'} more: ${command}`,
        ),
        screen.width,
        '… '.padStart(indent.length),
      ),
    minor: listing.headings[0] === 'FINISHED',
  }));
}
