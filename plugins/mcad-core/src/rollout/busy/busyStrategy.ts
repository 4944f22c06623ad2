import type { z } from 'zod';
import { parseDuration, type LabelSelector } from '../../kube';
import type { busyNodesSchema } from './schemas';

/** `strategy.busyNodes`, with times in milliseconds. */
export interface BusyStrategy {
  waits: boolean;
  podSelector?: LabelSelector;
  maxHeld: number | string;
  /** Whether it taints nodes, which only a listed namespace may. */
  holds: boolean;
  maxWait: number;
  requeues: boolean;
}

export function toBusyStrategy(
  spec: z.output<typeof busyNodesSchema>,
): BusyStrategy {
  const waits = spec.policy === 'Wait';
  return {
    waits,
    podSelector: spec.podSelector,
    maxHeld: spec.maxHeld,
    holds: waits && parseInt(String(spec.maxHeld), 10) > 0,
    maxWait: parseDuration(spec.maxWait ?? '') ?? Infinity,
    requeues: spec.afterMaxWait === 'Requeue',
  };
}
