// A reservation in plain words. It names its wrapper only to those who may see that.
import { amountWords, count, sentences } from './words';
import type { AppWrapper } from '../appwrapper/api';
import type { AdmitBy } from '../appwrapper/lifecycle';
import type { Wrapper } from '../appwrapper/model';
import { formatDuration, timeFromNow } from '../kube';
import { readResources } from '../placement';
import type { QueueSettings } from '../workloads/context';
import type { QueueSummary } from '../queuestatus/api';
import { longestLimitToStartNow } from '../workloads/ends';

/** The capacity that is reserved for a wrapper that has waited long. */
export type ReservationView = NonNullable<QueueSummary['reservation']> & {
  /** Undefined when it is not among the wrappers given. */
  holder?: { namespace: string; name: string };
};

/** Undefined when nothing is reserved. */
export function viewReservation(
  summary: QueueSummary | undefined,
  wrappers: readonly AppWrapper[],
): ReservationView | undefined {
  const reservation = summary?.reservation;
  if (!reservation) return undefined;
  const { name, namespace = '' } =
    wrappers.find(({ metadata }) => metadata.uid === reservation.uid)
      ?.metadata ?? {};
  return { ...reservation, holder: name ? { namespace, name } : undefined };
}

/** What is reserved, for whom, and until when. */
export function describeReservation(
  view: Omit<ReservationView, 'uid'>,
  now: number,
): string {
  const { holder: job, cluster, nodes, held, startBy, lapsesAt } = view;
  const member = cluster ? ` of ${cluster}` : '';
  const where = nodes ? `on ${count(nodes, 'node')}${member}` : 'of quota';
  const whom = job ? `${job.namespace}/${job.name}` : 'other work';
  return sentences(
    `${amountWords(readResources(held)) || 'Capacity'} ${where}, for ${whom}.`,
    startBy
      ? `The work in its way ends ${timeFromNow(startBy, now)} at the latest.`
      : 'Some work in its way has no time limit of a week or less.',
    lapsesAt && `Without progress it lapses ${timeFromNow(lapsesAt, now)}.`,
  ).join(' ');
}

/** The queue's settings, as `QueueStatus` tells them. */
export function settingsOf({ settings }: QueueSummary): QueueSettings {
  const span = (seconds?: number) => seconds && seconds * 1000;
  return {
    admitBy: (settings?.admitBy ?? 'capacity') as AdmitBy,
    preemption: settings?.preemption ?? false,
    dynamicPriority: settings?.dynamicPriority ?? false,
    reserveAfter: span(settings?.reserveAfterSeconds),
    nodeWait: span(settings?.nodeWaitSeconds),
  };
}

/**
 * A time limit in seconds with which a wrapper that only a reservation keeps out would start now.
 * The gap shrinks as the clock runs, so this leaves some time to set it.
 */
export function limitToStartNow(
  wrapper: Wrapper,
  summary: QueueSummary,
  now: number,
): number | undefined {
  const gapUntil = Date.parse(summary.reservation?.gapUntil ?? '') || undefined;
  const longest = longestLimitToStartNow(
    wrapper,
    { gapUntil, now },
    settingsOf(summary),
  );
  if (longest === undefined) return undefined;
  return longest >= 300
    ? (Math.floor(longest / 60) - 1) * 60
    : Math.ceil(longest * 0.8);
}

/** `24m`, `26h5m`: exact, and as flags and annotations take it. */
export function limitWords(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  const rest = seconds % 3600 ? formatDuration((seconds % 3600) * 1000) : '';
  return hours ? `${hours}h${rest}` : rest;
}
