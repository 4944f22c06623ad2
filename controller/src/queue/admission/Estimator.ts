// Keeps a forecast of the queue, in small slices of the time that dispatching leaves over.
import {
  expiryOf,
  forecastInSteps,
  withForecast,
  type Forecast,
  type QueueSummary,
  type Scene,
  type WhyUnknown,
} from '@mcad/core';
import type { Runtime } from '../../runtime/Component';
import { pause } from '../../runtime/signals';

/** The longest that a slice goes on taking steps. Each step is about one cycle. */
const SLICE_MS = 2;
/** Work is followed by a rest this many times as long, which leaves it a twentieth of a core. */
const REST_AFTER_WORK = 19;
/** While nobody waits it only tells newcomers of openings, and gets a hundredth. */
const REST_WHILE_NOBODY_WAITS = 99;
/** How long after an admission its writes have the process to themselves. */
const DISPATCH_MS = 50;
/** Changes are gathered for this long. */
const SETTLE_MS = 200;
const LEAST_BETWEEN_FORECASTS_MS = 1000;
/** More admissions than this in that time are a rush. */
const RUSH = { admissions: 20, withinMs: 2000 };
/** Timers overflow after 24 days. */
const LONGEST_TIMER_MS = 86_400_000;

export interface EstimatorParts {
  log: Runtime['log'];
  /** Undefined before the first cycle. */
  scene(): Scene | WhyUnknown | undefined;
  /** It stays the same for as long as the scene does. */
  sceneVersion(): number;
  onForecast(): void;
}

export class Estimator {
  /** The latest forecast, or why there is none. */
  private latest: Forecast | WhyUnknown = 'NoRunTimes';
  /** Of the scene that was last looked at, until one of its guesses is outlasted. */
  private version?: number;
  private hasPlayed = false;
  /** The times of the latest admissions, earliest first. */
  private admissions: number[] = [];
  private isDue = false;
  private wake?: () => void;
  private expiry?: NodeJS.Timeout;
  private worked = 0;
  private isAnyoneWaiting = false;

  constructor(private readonly parts: EstimatorParts) {}

  addTo(summary: QueueSummary | undefined): QueueSummary | undefined {
    return summary && withForecast(summary, this.latest);
  }

  /** This is all that a cycle pays. */
  noteCycle(admitted: number, waiting: number): void {
    this.isAnyoneWaiting = waiting > 0;
    if (admitted > 0) {
      const times = Array(Math.min(admitted, RUSH.admissions)).fill(Date.now());
      this.admissions = [...this.admissions, ...times].slice(-RUSH.admissions);
    }
    if (this.version !== this.parts.sceneVersion()) this.request();
  }

  async run(leadership: AbortSignal): Promise<void> {
    leadership.addEventListener('abort', () => this.wake?.(), { once: true });
    while (!leadership.aborted) {
      if (!this.isDue) await new Promise<void>(wake => (this.wake = wake));
      await pause(SETTLE_MS, leadership);
      await this.giveWay(leadership);
      this.isDue = false;
      this.worked = 0;
      await this.refresh(leadership).catch(error => {
        this.parts.log.error({ err: error }, 'could not estimate start times');
        this.version = undefined;
        this.publish('Pending');
      });
      await this.rest(leadership);
    }
    clearTimeout(this.expiry);
  }

  private request(): void {
    this.isDue = true;
    this.wake?.();
  }

  private async rest(leadership: AbortSignal): Promise<void> {
    const since = Date.now();
    const least = this.hasPlayed ? LEAST_BETWEEN_FORECASTS_MS : 0;
    await pause(Math.max(this.worked * REST_AFTER_WORK, least), leadership);
    const until = since + this.worked * REST_WHILE_NOBODY_WAITS;
    while (!this.isAnyoneWaiting && Date.now() < until && !leadership.aborted)
      await pause(SETTLE_MS, leadership);
  }

  private async refresh(leadership: AbortSignal): Promise<void> {
    // Played from a later time, the same scene might have later estimates.
    const version = this.parts.sceneVersion();
    if (leadership.aborted || version === this.version) return;
    const scene = this.timed(this.parts.scene);
    if (!scene) return;
    this.version = version;
    if (typeof scene === 'string') {
      this.publish(scene);
      return;
    }
    this.expireAt(expiryOf(scene));
    if (typeof this.latest === 'string') this.latest = 'Pending';
    const steps = forecastInSteps(scene);
    while (!leadership.aborted) {
      const forecast = this.timed(() => takeSlice(steps));
      if (forecast) {
        this.publish(forecast);
        return;
      }
      await pause(1, leadership);
      await this.giveWay(leadership);
    }
  }

  private publish(forecast: Forecast | WhyUnknown) {
    const isNews = forecast !== this.latest;
    this.latest = forecast;
    this.hasPlayed = typeof forecast !== 'string';
    if (isNews) this.parts.onForecast();
  }

  private expireAt(time: number): void {
    clearTimeout(this.expiry);
    if (time === Infinity) return;
    const delay = Math.min(time - Date.now(), LONGEST_TIMER_MS);
    this.expiry = setTimeout(() => {
      this.version = undefined;
      this.request();
    }, delay).unref();
  }

  /** Waits until no dispatch is under way, and no rush. */
  private async giveWay(leadership: AbortSignal): Promise<void> {
    while (!leadership.aborted) {
      const freeAt = Math.max(
        (this.admissions.at(-1) ?? 0) + DISPATCH_MS,
        (this.admissions.at(-RUSH.admissions) ?? 0) + RUSH.withinMs,
      );
      if (freeAt <= Date.now()) return;
      await pause(freeAt - Date.now(), leadership);
    }
  }

  private timed<Result>(work: () => Result): Result {
    const before = performance.now();
    try {
      return work();
    } finally {
      this.worked += performance.now() - before;
    }
  }
}

/** The forecast, if this slice has finished it. */
function takeSlice(steps: Generator<void, Forecast>): Forecast | undefined {
  const until = performance.now() + SLICE_MS;
  do {
    const step = steps.next();
    if (step.done) return step.value;
  } while (performance.now() < until);
  return undefined;
}
