// What a pod takes of a node, by kube-scheduler's formula.
import { ONE, type PodSpec, type ResourceRequirements } from '../kube';
import {
  addResources,
  raiseResources,
  readResources,
  type Resources,
} from './resources';

type Read = (requirements: ResourceRequirements | undefined) => Resources;

// The API server gives a container that names only a limit an equal request.
const readRequests: Read = each =>
  readResources({ ...each?.limits, ...each?.requests });
const readLimits: Read = each => readResources(each?.limits);

/** The peak over a pod's life: a sidecar runs beside everything that starts after it. */
function peakOfContainers(spec: PodSpec, read: Read): Map<string, bigint> {
  const running = new Map<string, bigint>();
  const peak = new Map<string, bigint>();
  for (const container of spec.initContainers ?? []) {
    const isSidecar = container.restartPolicy === 'Always';
    const during = isSidecar ? running : new Map(running);
    raiseResources(peak, addResources(during, read(container.resources)));
  }
  for (const container of spec.containers) {
    addResources(running, read(container.resources));
  }
  return raiseResources(peak, running);
}

/** A pod's requests, with its overhead and the one place that it takes among a node's `pods`. */
export function podRequests(spec: PodSpec): Resources {
  const requests = new Map([
    // A limit for the whole pod is its request only where no container makes one.
    ...readLimits(spec.resources),
    ...peakOfContainers(spec, readRequests),
    ...readResources(spec.resources?.requests),
  ]);
  return addResources(requests, readResources(spec.overhead)).set('pods', ONE);
}

/** A pod's limits, as a ResourceQuota counts them. */
export function podLimits(spec: PodSpec): Resources {
  const limits = new Map([
    ...peakOfContainers(spec, readLimits),
    ...readLimits(spec.resources),
  ]);
  const overhead = [...readResources(spec.overhead)].filter(([name]) =>
    limits.has(name),
  );
  return addResources(limits, new Map(overhead));
}
