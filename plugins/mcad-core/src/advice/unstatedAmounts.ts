// A ResourceQuota on CPU or memory makes the API server refuse a pod that does not state its own.
import { valueAt, type PodSet, type Wrapper } from '../appwrapper/model';
import type { ResourceQuota, ResourceRequirements } from '../kube';
import { NamespaceQuotas, NamespaceUse } from '../queue/namespaceQuotas';

interface Sized {
  resources?: ResourceRequirements | null;
}

interface Spec extends Sized {
  containers?: Sized[] | null;
  initContainers?: Sized[] | null;
}

const MUST_BE_STATED = /^(?:(requests|limits)\.)?(cpu|memory)$/;

function isUnstated(spec: Spec, key: string): boolean {
  const [, side, resource] = MUST_BE_STATED.exec(key) ?? [];
  if (!resource) return false;
  // A limit stands in for a missing request.
  const sides = side === 'limits' ? [side] : ['limits', 'requests'];
  const states = (sized: Sized) =>
    sides.some(each => {
      const amount = valueAt(sized, ['resources', each, resource]);
      return amount !== undefined && amount !== null;
    });
  const containers = [spec.containers, spec.initContainers].flatMap(
    list => list ?? [],
  );
  return !states(spec) && !containers.every(states);
}

/** Pods are in a quota's scope if that quota, cut down to no pods, would keep them out. */
function covers(quota: ResourceQuota, namespace: string, set: PodSet) {
  const closed = { ...quota, spec: { ...quota.spec, hard: { pods: '0' } } };
  const use = new NamespaceUse({ get: () => [] });
  const demand = { namespace, podSets: [set], inferred: [] };
  return Boolean(new NamespaceQuotas([closed], use).obstacle(demand));
}

/** A caveat for each ResourceQuota that asks for an amount that a container leaves out. */
export function unstatedAmounts(
  { namespace, items }: Wrapper,
  quotas: readonly ResourceQuota[] = [],
): string[] {
  const templates = items.flatMap(({ manifest, inferred }) =>
    inferred.flatMap(set => {
      const spec = set.path && valueAt(manifest, [...set.path, 'spec']);
      return spec ? { set, spec: spec as Spec } : [];
    }),
  );
  return quotas.flatMap(quota => {
    const covered = templates.filter(({ set }) =>
      covers(quota, namespace, set),
    );
    const keys = Object.keys(quota.spec?.hard ?? {}).filter(key =>
      covered.some(({ spec }) => isUnstated(spec, key)),
    );
    return keys.length
      ? `The ResourceQuota "${quota.metadata.name}" counts ${keys.join(' and ')}, which not every container states. Unless a LimitRange gives a default, its pods will be refused while it holds its room.`
      : [];
  });
}
