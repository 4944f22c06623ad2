import {
  countByState,
  ONE,
  readResources,
  summarizeNodes,
  type Wrapper,
} from '@mcad/core';
import {
  Counter,
  exponentialBuckets,
  Gauge,
  Histogram,
  type Registry,
} from 'prom-client';
import { addCycleGauges, addGauges, type CycleResults } from './cycleGauges';
import { BOOKING_GAUGES } from './bookingGauges';
import { FLAVOR_GAUGES } from './flavorGauges';
import { addNoticeCounter } from './noticeMetrics';
import type { QueueCaches } from '../caches/queueCaches';
import { addReservationCounters } from './reservationMetrics';

function wrapperCounts({ wrappers }: QueueCaches): Gauge {
  const gauge = new Gauge({
    name: 'mcad_appwrappers_count',
    help: 'AppWrappers count per state',
    labelNames: ['state'],
    registers: [],
    collect() {
      const counts = countByState(wrappers.list());
      for (const [state, count] of Object.entries(counts)) {
        this.set({ state }, count);
      }
    },
  });
  // Dashboards know this name, but Prometheus keeps the suffix `_count` for histograms and
  // summaries, and allows it elsewhere only on a metric without a type. Queries are the same.
  return Object.assign(gauge, { type: 'untyped' });
}

function allocatableCapacity({ nodes }: QueueCaches): Gauge {
  return new Gauge({
    name: 'mcad_allocatable_capacity',
    help: 'What ready, uncordoned nodes can allocate, in cores, bytes or devices, by their taints',
    labelNames: ['resource', 'taints'],
    registers: [],
    collect() {
      const summary = summarizeNodes(nodes.list());
      const pools = [{ ...summary, taints: [] }, ...summary.taintedPools];
      this.reset();
      for (const { capacity, taints } of pools) {
        for (const [resource, amount] of readResources(capacity)) {
          const labels = { resource, taints: taints.join(',') };
          this.set(labels, Number(amount) / Number(ONE));
        }
      }
    },
  });
}

/** Gauges are read from the caches at each scrape, so they stand still while those do. */
export class QueueMetrics {
  readonly cycleDuration: Histogram;
  private readonly timeInQueue: Histogram;
  private readonly preemptions: Counter;
  private readonly wrappers: QueueCaches['wrappers'];
  private readonly countReservations;
  private readonly countNotices;
  private cycles?: CycleResults;

  constructor(registry: Registry, caches: QueueCaches) {
    registry.registerMetric(wrapperCounts(caches));
    registry.registerMetric(allocatableCapacity(caches));
    addCycleGauges(registry, () => this.cycles);
    addGauges(registry, BOOKING_GAUGES, () => this.cycles?.bookings());
    addGauges(registry, FLAVOR_GAUGES, () => this.cycles?.flavors());
    this.preemptions = new Counter({
      name: 'mcad_preemptions_total',
      help: 'Jobs that were preempted, for Priority, to Reclaim lent quota, for FairShare, or for a Move to other nodes',
      labelNames: ['cause'],
      registers: [registry],
    });
    for (const cause of ['Priority', 'Reclaim', 'Budget', 'Move', 'FairShare'])
      this.preemptions.inc({ cause }, 0);
    this.countReservations = addReservationCounters(registry);
    this.countNotices = addNoticeCounter(registry);
    this.wrappers = caches.wrappers;
    this.cycleDuration = new Histogram({
      name: 'mcad_queue_pass_duration_seconds',
      help: 'Time that one scheduling cycle took',
      buckets: exponentialBuckets(0.00025, 4, 8),
      registers: [registry],
    });
    this.timeInQueue = new Histogram({
      name: 'mcad_queue_wait_seconds',
      help: 'Time from entering the queue until admission',
      buckets: [0.1, 1, 10, 60, 300, 900, 3600, 14_400, 86_400],
      registers: [registry],
    });
  }

  /** Reports a leader's cycles and evictions, until the function that it returns is called. */
  follow(cycles: CycleResults): () => void {
    this.cycles = cycles;
    const unsubscribe = this.wrappers.onChange((previous, current) => {
      this.countReservations(previous, current);
      this.countNotices(previous, current);
      const { preemptionCount = 0, preemptions } = current?.status?.mcad ?? {};
      const cause = preemptions?.at(-1)?.cause;
      const before = previous?.status?.mcad?.preemptionCount ?? 0;
      if (previous && cause && preemptionCount > before)
        this.preemptions.inc({ cause });
    });
    return () => {
      this.cycles = undefined;
      unsubscribe();
    };
  }

  noteAdmission({ record, createdAt }: Wrapper, firstSeen: string): void {
    // A creation time is rounded down to the second; first sight is late after an outage.
    const submittedAt = Math.min(Date.parse(firstSeen), createdAt + 1000);
    const since = record.queuedAt ? Date.parse(record.queuedAt) : submittedAt;
    this.timeInQueue.observe(Math.max(0, Date.now() - since) / 1000);
  }
}
