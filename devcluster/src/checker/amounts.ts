import { parseQuantity, type Manifest } from '@mcad/core';
import type { PodSpec, ResourceList } from '@mcad/core/testing';

/** Thousandths of a unit, by resource. */
export type ExactAmounts = Map<string, number>;

export function amountsOf(list: ResourceList = {}): ExactAmounts {
  return new Map(
    Object.entries(list).map(([resource, quantity]) => [
      resource,
      Number(parseQuantity(quantity) ?? 0),
    ]),
  );
}

/** Adds to `total`, and returns it. */
export function addTo(
  total: ExactAmounts,
  more: ExactAmounts,
  times = 1,
): ExactAmounts {
  for (const [resource, amount] of more) {
    total.set(resource, (total.get(resource) ?? 0) + amount * times);
  }
  return total;
}

/** What a pod's containers ask for. Init containers and overhead could only add to it. */
export function requestsOf(spec: PodSpec | undefined): ExactAmounts {
  const total = amountsOf({ pods: 1 });
  for (const { resources } of spec?.containers ?? []) {
    addTo(total, amountsOf({ ...resources?.limits, ...resources?.requests }));
  }
  return total;
}

interface WorkloadSpec extends PodSpec {
  template?: { spec?: PodSpec };
  replicas?: number;
  parallelism?: number;
  completions?: number;
}

/** What an item's pods ask for together. Of other kinds than these four, only live pods count. */
export function demandOf(manifest: Manifest): ExactAmounts {
  const spec = manifest.spec as WorkloadSpec | undefined;
  if (manifest.kind === 'Pod') return requestsOf(spec);
  const { replicas = 1, parallelism = 1, completions = Infinity } = spec ?? {};
  const counts: Record<string, number> = {
    Job: Math.min(parallelism, completions),
    Deployment: replicas,
    StatefulSet: replicas,
  };
  const each = requestsOf(spec?.template?.spec);
  return addTo(new Map(), each, counts[manifest.kind] ?? 0);
}
