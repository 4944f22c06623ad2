import { ONE, readResources, type QueueSummary } from '@mcad/core';
import type { Gauges, Sample } from './cycleGauges';

type FlavorSummaries = QueueSummary['flavors'];

/** What is not used has a sample too. */
const samplesOf =
  (field: 'capacity' | 'used') =>
  (flavors: FlavorSummaries = []) =>
    flavors.flatMap(flavor => {
      const amounts = readResources(flavor[field]);
      return Object.keys(flavor.capacity).map((resource): Sample => [
        { flavor: flavor.name, resource },
        Number(amounts.get(resource) ?? 0n) / Number(ONE),
      ]);
    });

export const FLAVOR_GAUGES: Gauges<FlavorSummaries> = {
  mcad_flavor_capacity: {
    help: "What a flavor's ready, uncordoned nodes can allocate, in cores, bytes or devices",
    labelNames: ['flavor', 'resource'],
    read: samplesOf('capacity'),
  },
  mcad_flavor_used: {
    help: 'What pods request of that, with what is held for agents and for admitted pods',
    labelNames: ['flavor', 'resource'],
    read: samplesOf('used'),
  },
};
