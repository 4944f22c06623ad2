import { LEASES, WriteBrake, type RequestReport } from '@mcad/kube';
import {
  collectDefaultMetrics,
  Counter,
  Gauge,
  Histogram,
  Registry,
} from 'prom-client';

/** Gauges with a counter's suffix, which `promtool check metrics` refuses. */
const MISNAMED_DEFAULTS = [
  'nodejs_active_handles_total',
  'nodejs_active_requests_total',
  'nodejs_active_resources_total',
];

export function createRegistry(): Registry {
  const registry = new Registry();
  collectDefaultMetrics({
    register: registry,
    eventLoopMonitoringPrecision: 100,
  });
  for (const name of MISNAMED_DEFAULTS) registry.removeSingleMetric(name);
  return registry;
}

/** Returns a client's `onRequest`. */
export function measureRequests(registry: Registry) {
  const requests = new Counter({
    name: 'mcad_api_requests_total',
    help: 'Requests to the API server. The outcome is ok, or a kind of ApiError',
    labelNames: ['verb', 'resource', 'outcome'],
    registers: [registry],
  });
  const duration = new Histogram({
    name: 'mcad_api_request_duration_seconds',
    help: 'Time until the API server answered, by verb',
    labelNames: ['verb'],
    registers: [registry],
  });
  // Apart, so that a Lease that is renewed does not hide that nothing else gets through.
  const [lease, others] = [new WriteBrake(), new WriteBrake()];
  addFlagGauge(
    registry,
    {
      name: 'mcad_api_writes_failing',
      help: '1 from ten failed writes in a row, creates and deletes aside, until one succeeds',
    },
    () => lease.engaged || others.engaged,
  );
  return (report: RequestReport): void => {
    const { verb, resource, outcome, seconds } = report;
    (resource === LEASES.plural ? lease : others).note(report);
    requests.inc({ verb, resource, outcome });
    duration.observe({ verb }, seconds);
  };
}

/** A gauge that is 1 while something holds. */
export function addFlagGauge(
  registry: Registry,
  { name, help }: { name: string; help: string },
  holds: () => boolean,
): void {
  registry.registerMetric(
    new Gauge({
      name,
      help,
      registers: [],
      collect() {
        this.set(Number(holds()));
      },
    }),
  );
}
