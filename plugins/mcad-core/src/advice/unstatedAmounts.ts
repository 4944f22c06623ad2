// A ResourceQuota on CPU or memory makes the API server refuse a pod that does not state its own.
import { valueAt, type Wrapper } from '../appwrapper/model';
import type { ResourceQuota, ResourceRequirements } from '../kube';
import { isInScope } from '../workloads/resourceQuotas';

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

/** A caveat for each ResourceQuota that asks for an amount that a container leaves out. */
export function unstatedAmounts(
  { items }: Wrapper,
  quotas: readonly ResourceQuota[] = [],
): string[] {
  const templates = items.flatMap(({ manifest, inferred }) =>
    inferred.flatMap(set => {
      const spec = set.path && valueAt(manifest, [...set.path, 'spec']);
      return spec ? { set, spec: spec as Spec } : [];
    }),
  );
  return quotas.flatMap(quota => {
    const covered = templates.filter(({ set }) => isInScope(quota, set));
    const keys = Object.keys(quota.spec?.hard ?? {}).filter(key =>
      covered.some(({ spec }) => isUnstated(spec, key)),
    );
    return keys.length
      ? `The ResourceQuota "${quota.metadata.name}" counts ${keys.join(' and ')}, which not every container states. Unless a LimitRange gives a default, its pods will be refused while it holds its capacity.`
      : [];
  });
}
