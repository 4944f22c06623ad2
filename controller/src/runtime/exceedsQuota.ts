import {
  namespacedType,
  ONE,
  podLimits,
  podRequests,
  readResources,
  type Manifest,
  type PodSpec,
  type ResourceQuota,
  type ResourceType,
} from '@mcad/core';

type Quantities = Record<string, string | number>;

export const LIMIT_RANGES = namespacedType('v1', 'LimitRange', 'limitranges');

export interface LimitRange {
  spec: {
    limits: {
      type: string;
      default?: Quantities;
      defaultRequest?: Quantities;
    }[];
  };
}

interface ChargedSpec extends Pick<PodSpec, 'containers'> {
  storageClassName?: string;
  resources?: { requests?: Quantities };
  type?: string;
  ports?: unknown[];
}

function withDefaults(spec: PodSpec, ranges: LimitRange[]): PodSpec {
  const given = ranges
    .flatMap(range => range.spec.limits)
    .find(({ type }) => type === 'Container');
  const completed = (containers: PodSpec['containers'] = []) =>
    containers.map(
      ({ resources: { requests, limits } = {}, ...container }) => ({
        ...container,
        resources: {
          requests: { ...given?.defaultRequest, ...limits, ...requests },
          limits: { ...given?.default, ...limits },
        },
      }),
    );
  return {
    ...spec,
    containers: completed(spec.containers),
    initContainers: completed(spec.initContainers),
  };
}

/** What the object costs under one of a quota's keys. */
function costOf(key: string, type: ResourceType, spec: ChargedSpec): bigint {
  const resource = type.group ? `${type.plural}.${type.group}` : type.plural;
  if (key === resource || key === `count/${resource}`) return ONE;
  if (resource === 'pods') {
    const amounts = key.startsWith('limits.')
      ? podLimits(spec)
      : podRequests(spec);
    return amounts.get(key.replace(/^(limits|requests)\./, '')) ?? 0n;
  }
  if (resource === 'persistentvolumeclaims') {
    const [name, storageClass] = key
      .split('.storageclass.storage.k8s.io/')
      .reverse();
    // A claim that names no class gets the default one, which may be any.
    if (
      storageClass &&
      storageClass !== (spec.storageClassName ?? storageClass)
    )
      return 0n;
    if (name === resource) return ONE;
    const size = readResources(spec.resources?.requests).get('storage');
    return name === 'requests.storage' ? (size ?? 0n) : 0n;
  }
  return resource === 'services' ? costOfService(key, spec) : 0n;
}

function costOfService(key: string, { type, ports = [] }: ChargedSpec) {
  if (key === 'services.loadbalancers' && type === 'LoadBalancer') return ONE;
  const hasNodePorts = type === 'NodePort' || type === 'LoadBalancer';
  return key === 'services.nodeports' && hasNodePorts
    ? ONE * BigInt(ports.length)
    : 0n;
}

/** Whether a quota has too little left for one more object, whatever its scopes. */
export function exceedsQuota(
  quota: ResourceQuota,
  type: ResourceType,
  object: Manifest,
  ranges: LimitRange[],
): boolean {
  const spec = (object.spec ?? {}) as PodSpec;
  const charged = type.kind === 'Pod' ? withDefaults(spec, ranges) : spec;
  const used = readResources(quota.status?.used);
  return [...readResources(quota.spec?.hard)].some(([key, hard]) => {
    const cost = costOf(key, type, charged);
    return cost > 0n && (used.get(key) ?? 0n) + cost > hard;
  });
}
