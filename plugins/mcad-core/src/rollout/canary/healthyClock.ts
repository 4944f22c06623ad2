// The clock is stored as "so much until then, and running since then", so it needs no write to run.
import type { CanaryProgress } from '../api/statusSchemas';
import { isSettled, type Slot } from '../fleet/slots';
import { isServing, readinessChangedAt } from '../pods/podState';
import { md5Hex } from '../revisions/naming';

/** The fields of the canary's status that count its healthy time. */
export type HealthyClock = Pick<
  CanaryProgress,
  'healthyMilliseconds' | 'healthySince' | 'healthyPods'
>;

/** The healthy time on the clock at some moment. */
export function healthyTime(clock: HealthyClock, at: number): number {
  const { healthyMilliseconds = 0, healthySince } = clock;
  const running = healthySince ? at - Date.parse(healthySince) : 0;
  return Math.round(healthyMilliseconds + Math.max(0, running));
}

/** The clock, stopped at some moment. */
export function stopClock(clock: HealthyClock, at: number): HealthyClock {
  return {
    healthyMilliseconds: healthyTime(clock, at),
    healthySince: undefined,
    healthyPods: undefined,
  };
}

/** Changes if a pod is replaced or is not ready for a while, even when no controller is watching. */
function fingerprint(slots: readonly Slot[]): string {
  const pods = slots.map(
    ({ pod }) => pod && `${pod.metadata.uid}@${readinessChangedAt(pod)}`,
  );
  return md5Hex(pods.sort().join());
}

/** When the first pod ceased to be ready. Without such a trace, none of the running time is proven. */
function provenUntil(slots: readonly Slot[], now: number): number {
  const [first] = slots
    .flatMap(({ pod, content }) =>
      pod && content === 'current' && !isServing(pod)
        ? [readinessChangedAt(pod)]
        : [],
    )
    .sort();
  return first ? Math.min(now, Date.parse(first)) : -Infinity;
}

/** Runs the clock while every canary pod is ready and nothing else holds it. */
export function advanceClock(
  clock: HealthyClock,
  canary: { slots: readonly Slot[]; isHeld: boolean },
  now: number,
): HealthyClock {
  const { slots, isHeld } = canary;
  if (!slots.every(isSettled)) return stopClock(clock, provenUntil(slots, now));
  const healthyPods = fingerprint(slots);
  const isUnbroken = healthyPods === clock.healthyPods;
  if (isHeld) return stopClock(clock, isUnbroken ? now : -Infinity);
  return {
    healthyMilliseconds: clock.healthyMilliseconds ?? 0,
    healthySince: isUnbroken ? clock.healthySince : new Date(now).toISOString(),
    healthyPods,
  };
}

/** How much longer a canary must stay healthy before it is promoted. */
export function timeToPromotion(
  canary: CanaryProgress,
  duration: number,
  now: number,
): number {
  const quiet = canary.quietUntil ? Date.parse(canary.quietUntil) - now : 0;
  return Math.max(0, duration - healthyTime(canary, now), quiet);
}
