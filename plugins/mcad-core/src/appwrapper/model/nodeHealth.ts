// Nodes say in a label how their GPUs are. v1beta2 keeps pods that use one off the bad ones.
import { memoizeByObject, type Affinity, type Node } from '../../kube';
import type { Resources } from '../../placement';

/**
 * Label that others set on a node: the health of its GPUs; `--node-health-label` names another
 * key. A v1beta2 wrapper's GPU pods prefer other nodes on `WARN`, and avoid it on `TESTING`.
 * `EVICT` also restarts the wrapper, using no retry.
 */
export const NODE_HEALTH_LABEL = 'autopilot.ibm.com/gpuhealth';

const EVACUATED = 'EVICT';
const BARRED = ['TESTING', EVACUATED];
const AVOIDED = ['WARN'];
const AVOIDANCE_WEIGHT = 50;

export function usesGpu(requests: Resources): boolean {
  return [...requests].some(([name, n]) => name.endsWith('/gpu') && n > 0n);
}

export function mustBeEvacuated(node: Node | undefined, label: string) {
  return node?.metadata.labels?.[label] === EVACUATED;
}

/** An affinity that also bars unhealthy nodes, and prefers those that give no warning. */
export function withHealthyNodes(affinity: Affinity | undefined, key: string) {
  const notIn = (values: string[]) => ({ key, operator: 'NotIn', values });
  const own = affinity?.nodeAffinity;
  const terms =
    own?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const preferred = own?.preferredDuringSchedulingIgnoredDuringExecution;
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: {
      // Any one term admits a node, so each must have the rule.
      nodeSelectorTerms: (terms?.length ? terms : [{}]).map(term => ({
        ...term,
        matchExpressions: [...(term.matchExpressions ?? []), notIn(BARRED)],
      })),
    },
    preferredDuringSchedulingIgnoredDuringExecution: [
      ...(Array.isArray(preferred) ? preferred : []),
      {
        weight: AVOIDANCE_WEIGHT,
        preference: { matchExpressions: [notIn(AVOIDED)] },
      },
    ],
  };
  return { ...affinity, nodeAffinity };
}

/** Shows the fit each node with what `label` says of it under `NODE_HEALTH_LABEL`. */
export function healthReadFrom(label: string): (node: Node) => Node {
  if (label === NODE_HEALTH_LABEL) return node => node;
  return memoizeByObject((node: Node) => {
    const { [NODE_HEALTH_LABEL]: _, ...labels } = node.metadata.labels ?? {};
    const health = labels[label];
    if (health !== undefined) labels[NODE_HEALTH_LABEL] = health;
    return { ...node, metadata: { ...node.metadata, labels } };
  });
}
