// Plays a scene forward with no further submissions, and notes when each waiter starts.
import { totalPods, type Wrapper } from '../../appwrapper/model';
import { toTimestamp } from '../../kube';
import { VirtualCluster, type Director } from '../../simulation/VirtualCluster';
import type { Estimate, EstimateBasis, ForecastSummary } from './api';
import { Openings } from './Openings';
import { startOf } from '../../appwrapper/lifecycle/runTimes';
import type { Scene, Stay } from './scene';

/**
 * The most work for one forecast. A pass costs one for each node and waiter, and a pod five.
 * It is no time, so that the same scene always has the same forecast.
 */
const BUDGET = 2_000_000;
const COST_OF_POD = 5;
/** Each batch of the scene is read in a millisecond or two. */
const BATCH = { nodes: 100, pods: 200, wrappers: 25 };
const MOST_RUNNING = 200;

/** What a play of the queue has shown. */
export interface Forecast {
  summary: ForecastSummary;
  /** By UID. */
  estimates: ReadonlyMap<string, Estimate>;
}

/** Rounded up, so that an estimate is never before the end that it waits for. */
const roundedUp = (time: number) => Math.ceil(time / 1000) * 1000;
const stamp = (time: number) => toTimestamp(roundedUp(time));

function* batches<T>(all: readonly T[], size: number): Generator<T[]> {
  for (let at = 0; at < all.length; at += size) yield all.slice(at, at + size);
}

function summarizeRunning(stays: Stay[]): ForecastSummary['running'] {
  return stays
    .filter(({ basis }) => basis && basis !== 'Leaving')
    .sort((a, b) => a.endsAt - b.endsAt || (a.id < b.id ? -1 : 1))
    .slice(0, MOST_RUNNING)
    .flatMap(({ id: uid, wrapper, endsAt, basis }) =>
      wrapper && basis
        ? {
            uid,
            startedAt: stamp(startOf(wrapper)),
            endsAt: stamp(endsAt),
            basis,
          }
        : [],
    );
}

class Play implements Director {
  readonly estimates = new Map<string, Estimate>();
  private readonly cluster: VirtualCluster;
  private readonly openings = new Openings();
  /** Of what runs. One with no known end has none. */
  private readonly bases = new Map<string, EstimateBasis | undefined>();
  private readonly restsOn = new Set<EstimateBasis>();
  private openEnded = 0;
  /** When the first work with no known end started. */
  private openSince = Infinity;
  private budget = BUDGET;

  constructor(private readonly scene: Scene) {
    const { context, now } = scene;
    // What the API server counts as used would never go down.
    const resourceQuotas = context.resourceQuotas.map(quota => ({
      ...quota,
      status: undefined,
    }));
    this.cluster = new VirtualCluster(
      { ...context, resourceQuotas },
      this,
      now,
    );
  }

  start(wrapper: Wrapper, now: number): number {
    const [runTime] = this.scene.runTimes.of(wrapper);
    if (!this.estimates.has(wrapper.uid)) {
      this.estimates.set(wrapper.uid, {
        startsAt: stamp(now),
        endsAt: runTime && stamp(now + runTime.length),
        basis: [...this.restsOn].sort(),
        maybeSooner: (this.openEnded > 0 && this.openSince < now) || undefined,
      });
    }
    this.track(wrapper.uid, runTime?.basis, now);
    this.budget -= totalPods(wrapper.podSets) * COST_OF_POD;
    return runTime?.length ?? Infinity;
  }

  end(id: string): void {
    const basis = this.bases.get(id);
    if (basis) this.restsOn.add(basis);
  }

  preempt({ uid }: Wrapper): void {
    if (!this.bases.get(uid)) this.openEnded -= 1;
    this.restsOn.add('Leaving');
  }

  *run(only?: string): Generator<void, Forecast> {
    const { cluster, scene } = this;
    yield* this.setUp();
    for (let time = scene.now; time < Infinity; time = this.nextTime()) {
      cluster.advanceTo(time);
      yield* this.settle();
      if (this.budget <= 0 || (only && this.estimates.has(only))) break;
      if (only) continue;
      this.openings.note(
        cluster.planner.state.nodes,
        roundedUp(cluster.now),
        [...this.restsOn].sort(),
      );
    }
    return this.conclude();
  }

  /** With nobody left in line only the openings are wanted, and they have whole seconds. */
  private nextTime(): number {
    const time = this.cluster.nextTime();
    return this.cluster.decisions?.line.length ? time : roundedUp(time);
  }

  private track(
    id: string,
    basis: EstimateBasis | undefined,
    since: number,
  ): void {
    this.bases.set(id, basis);
    if (basis) return;
    this.openEnded += 1;
    this.openSince = Math.min(this.openSince, since);
  }

  private *setUp(): Generator<void> {
    const { cluster, scene } = this;
    for (const nodes of batches(scene.nodes, BATCH.nodes)) {
      for (const node of nodes) cluster.addNode(node);
      yield cluster.absorb();
    }
    // Pods that have no node yet are bound only once all others are there.
    const pods = [...scene.fixtures, ...scene.stays.flatMap(s => s.pods)];
    for (const batch of batches(pods, BATCH.pods)) {
      cluster.addPods(batch);
      yield cluster.absorb();
    }
    for (const stays of batches(scene.stays, BATCH.wrappers)) {
      for (const { id, wrapper, pods: own, endsAt, basis } of stays) {
        if (wrapper) cluster.store(wrapper.object);
        cluster.addRun({ id, pods: own, endsAt });
        this.track(id, basis, 0);
      }
      yield cluster.absorb();
    }
    // Otherwise the first pass would look at every node for each shape, in one step.
    for (const [, [first]] of Map.groupBy(
      scene.waiters,
      ({ shape }) => shape,
    )) {
      if (first) cluster.planner.state.diagnosis.explain(first);
      yield;
    }
    for (const { object } of scene.waiters) cluster.store(object);
    // A planner reads reservations from the statuses only in its first pass.
    const { reservations } = cluster.planner.state;
    reservations.latest = scene.reservations.latest;
    for (const [uid, record] of scene.reservations.records)
      reservations.records.set(uid, record);
  }

  private *settle(): Generator<void> {
    const { cluster, scene } = this;
    for (let goesOn = true; goesOn && this.budget > 0; yield) {
      goesOn = cluster.pass();
      this.budget -=
        20 + scene.nodes.length + (cluster.decisions?.line.length ?? 0);
    }
  }

  private whyNotStarted(): Estimate['unknown'] {
    if (this.budget <= 0) return 'TooFar';
    if (this.openEnded === 0) return 'NotByWaiting';
    return this.scene.stays.some(s => s.hasOverrun) ? 'Overrun' : 'OpenEnded';
  }

  private conclude(): Forecast {
    const { estimates, scene, openings } = this;
    const unknown = this.whyNotStarted();
    for (const { uid } of scene.waiters) {
      if (!estimates.has(uid)) estimates.set(uid, { unknown });
    }
    const running = summarizeRunning(scene.stays);
    return { estimates, summary: { running, openings: openings.summarize() } };
  }
}

/**
 * Forecasts a scene in small steps, between which the caller may do other things. With `only`,
 * it stops once the waiter with that UID has started, and says nothing sound of the others.
 */
export function forecastInSteps(
  scene: Scene,
  only?: string,
): Generator<void, Forecast> {
  return new Play(scene).run(only);
}

/** `forecastInSteps`, all at once. */
export function forecastQueue(scene: Scene, only?: string): Forecast {
  const steps = forecastInSteps(scene, only);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
