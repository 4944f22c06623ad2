// When, at the latest, a wrapper gives its capacity back.
import type { WrapperRecord } from '../appwrapper/api';
import {
  completionRule,
  isEvictable,
  needsAutoscaler,
  stoppingTime,
  timeLeft,
} from '../appwrapper/lifecycle';
import type { Wrapper } from '../appwrapper/model';
import { DAY } from '../kube';
import { CERTAINTY, type WorkloadEnd } from '../scheduler';
import type { QueueSettings } from './context';

type Settings = Pick<QueueSettings, 'admitBy' | 'nodeWait'>;

/** The limit's clock starts once the items exist. */
const START_UP_MS = 5000;
/** A longer limit counts as none, or a reservation behind it would idle nodes for as long. */
const LONGEST_AWAITED_MS = 7 * DAY;

const ifAwaited = (span: number) =>
  span > LONGEST_AWAITED_MS ? Infinity : span;

/** With an autoscaler, the clock starts once the pods have nodes. */
export const startingTime = (
  settings: Settings,
  record: Pick<WrapperRecord, 'assignment'> = {},
): number =>
  START_UP_MS +
  (needsAutoscaler(settings, record) ? (settings.nodeWait ?? 0) : 0);

/** For how much longer than its limit a wrapper may take up capacity. */
const overheadOf = (wrapper: Wrapper, settings: Settings): number =>
  startingTime(settings) + wrapper.policy.keepFailed + stoppingTime(wrapper);

/** How long after its admission a wrapper has surely gone. */
export const goneWithin = (wrapper: Wrapper, settings: Settings) =>
  timeLeft(wrapper) + overheadOf(wrapper, settings);

/**
 * The longest time limit, in whole seconds, with which a wrapper that waits as
 * `BehindReservation` would start now. Undefined when none is short enough.
 */
export function longestLimitToStartNow(
  wrapper: Wrapper,
  { gapUntil, now }: { gapUntil: number | undefined; now: number },
  settings: Settings = { admitBy: 'capacity' },
): number | undefined {
  const left = (gapUntil ?? now) - now - overheadOf(wrapper, settings);
  return left >= 1000
    ? Math.floor(left / 1000 + (wrapper.record.ranSeconds ?? 0))
    : undefined;
}

/** When it is told to stop, at the latest. */
function stopOf(wrapper: Wrapper, admittedAt: number, settings: Settings) {
  const { phase, placed, startedAt, retryAt, finishedAt } = wrapper.record;
  if (!isEvictable(wrapper)) return Infinity;
  if (phase === 'Kept')
    return Date.parse(finishedAt ?? '') + ifAwaited(wrapper.policy.keepFailed);
  const isUnderWay =
    phase === 'Running' &&
    (placed || !needsAutoscaler(settings, wrapper.record));
  const resumesAt = phase === 'Queued' ? NaN : Date.parse(retryAt ?? '');
  const start = isUnderWay
    ? Date.parse(startedAt ?? '') || admittedAt
    : (resumesAt || admittedAt) + startingTime(settings, wrapper.record);
  return start + ifAwaited(timeLeft(wrapper));
}

export function endOf(
  wrapper: Wrapper,
  { admittedAt, goneBy }: { admittedAt: number; goneBy?: string },
  settings: Settings,
): WorkloadEnd {
  const time = Math.min(
    stopOf(wrapper, admittedAt, settings) + stoppingTime(wrapper) || Infinity,
    goneBy ? Date.parse(goneBy) : Infinity,
  );
  if (time < Infinity) return { certainty: CERTAINTY.byLimit, time };
  const isEndless =
    wrapper.record.phase === 'Kept' ||
    (wrapper.items.some(({ adapter }) => adapter.lifetime === 'service') &&
      completionRule(wrapper).by === 'nothing');
  return { certainty: isEndless ? CERTAINTY.never : CERTAINTY.sometime, time };
}
