import type { NoticeReason, QueueReport } from '@mcad/client';
import {
  describeEstimates,
  describeHolds,
  listOfStage,
  type WrapperView,
} from '@mcad/core';
import { renderMemberBrief } from '../clusters/renderMembers';
import { paint, type Screen } from '../terminal/screen';
import { fitSections, type Section } from '../terminal/sections';
import { flow, paragraphs, wrap } from '../terminal/text';
import { renderNotices, renderReservations, STAGE_LOOKS } from './cells';
import { renderBookingBrief } from './renderBookings';
import { renderCapacity, renderFlavors } from './renderCapacity';
import { renderQuotaBrief } from './renderQuotas';
import { wrapperSections } from './wrapperSections';

/** The most of a full screen that capacity may take from the lists. */
const CAPACITY_SHARE = 1 / 3;

/** A list that was not read to its end has one count for all its stages. */
function countsOf({ queue, moreThan = {} }: QueueReport): string[] {
  const words = (Object.keys(STAGE_LOOKS) as WrapperView['stage'][])
    .filter(stage => queue.counts[stage])
    .map(stage => {
      const list = listOfStage(stage);
      if (moreThan[list]) return `over ${moreThan[list]} ${list}`;
      const troubled = queue.running.filter(
        each => each.stage === stage && each.trouble,
      ).length;
      const ofWhich = troubled ? ` (${troubled} in trouble)` : '';
      return `${queue.counts[stage]} ${stage.toLowerCase()}${ofWhich}`;
    });
  return [...new Set(words)];
}

function renderCounts(report: QueueReport, screen: Screen): string[] {
  const { namespace, notices, queue } = report;
  const has = (wanted: NoticeReason) =>
    notices.some(({ reason }) => reason === wanted);
  const line = (scope: string, counts: string) =>
    flow(
      [paint(screen, 'bold', `${scope}:`), ...counts.split(/(?<=,) /)],
      screen.width,
    );
  // QueueStatus has the whole cluster's counts.
  const isHidden =
    has('WrappersForbidden') ||
    (has('Abridged') && !namespace && !has('Selected'));
  const lines = isHidden
    ? []
    : line(
        namespace ? `Namespace ${namespace}` : 'All namespaces',
        countsOf(report).join(', ') || 'no jobs',
      );
  if (queue.cluster && (namespace || isHidden)) {
    const { counts, waiting } = queue.cluster;
    const running = (counts.Running ?? 0) + (counts.RunningHoldCompletion ?? 0);
    lines.push(
      ...line('All namespaces', `${running} running, ${waiting} in the queue`),
    );
  }
  return lines;
}

const MOST_HOLDS = 3;

function renderHolds({ queue }: QueueReport, screen: Screen): string[] {
  const holds = describeHolds(queue.held, screen.now);
  const more = holds.length - MOST_HOLDS;
  return [
    ...holds.slice(0, MOST_HOLDS),
    ...(more > 0 ? [`… and ${more} more, which -o json lists.`] : []),
  ].flatMap(each =>
    wrap(`${paint(screen, 'bold', 'Held:')} ${each}`, screen.width),
  );
}

/** The bookings and reservations, and what the start times below rest on. */
function renderForecast({ queue }: QueueReport, screen: Screen): string[] {
  const words = describeEstimates(
    queue.waiting.flatMap(({ estimate }) => estimate ?? []),
  );
  return [
    ...renderBookingBrief(queue.bookings, screen),
    ...renderReservations(queue, screen),
    ...(words ? wrap(paint(screen, 'dim', words), screen.width) : []),
  ];
}

/** The queue on one screen, which it shares with the sections `below`. */
export function renderStatus(
  report: QueueReport,
  screen: Screen,
  below: Section[] = [],
): string[] {
  const { closedNodes } = report;
  const { cluster } = report.queue;
  const head = [
    ...renderCounts(report, screen),
    ...renderHolds(report, screen),
    ...renderForecast(report, screen),
    ...renderNotices(report.notices, screen),
  ];
  const sections = [...wrapperSections(report, screen), ...below];
  const unshortened = fitSections(sections, screen.height).length;
  const forCapacity = Math.max(
    screen.height - head.length - 1 - unshortened,
    screen.height * CAPACITY_SHARE,
  );
  const flavors = cluster
    ? renderFlavors(cluster, screen, forCapacity / 2)
    : [];
  const forPools = forCapacity - (flavors.length && flavors.length + 1);
  const top = paragraphs(
    head,
    cluster
      ? renderCapacity({ ...cluster, closedNodes }, screen, forPools)
      : [],
    flavors,
    renderMemberBrief(cluster?.members, screen),
    renderQuotaBrief(cluster?.quotas ?? [], screen),
  );
  return [...top, ...fitSections(sections, screen.height - top.length)];
}
