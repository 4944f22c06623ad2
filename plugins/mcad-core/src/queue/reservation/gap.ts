// Whether a wrapper's time limit ends before a reservation needs the room.
import { stoppingTime, timeLeft } from '../../appwrapper/lifecycle';
import type { Wrapper } from '../../appwrapper/model';
import type { QueueSettings } from '../context';

type Settings = Pick<QueueSettings, 'admitBy' | 'nodeWait'>;

/** The limit's clock starts once the items exist. */
const START_UP_MS = 5000;

/** With an autoscaler, it starts once the pods have nodes. */
export const startingTime = ({ admitBy, nodeWait = 0 }: Settings): number =>
  START_UP_MS + (admitBy === 'quota' ? nodeWait : 0);

/** For how much longer than its limit a wrapper may take up room. */
const overheadOf = (wrapper: Wrapper, settings: Settings): number =>
  startingTime(settings) + wrapper.policy.keepFailed + stoppingTime(wrapper);

/** Whether a wrapper that is admitted now has surely gone after `gap` milliseconds. */
export function endsWithin(wrapper: Wrapper, gap: number, settings: Settings) {
  return timeLeft(wrapper) + overheadOf(wrapper, settings) <= gap;
}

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
