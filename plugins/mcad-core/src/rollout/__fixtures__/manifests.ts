import type { Node, PodSpec, PodTemplateSpec, Taint } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';

export type Spec = ExtendedDaemonSet['spec'];
export type StrategySpec = NonNullable<Spec['strategy']>;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** A template whose image also tells the simulated kubelet how to behave. */
export function template(
  image: string,
  spec: Partial<PodSpec> = {},
): PodTemplateSpec {
  return { spec: { containers: [{ name: 'agent', image }], ...spec } };
}

/** A strategy with no slow start to speak of. */
export function brisk({
  rollingUpdate,
  ...rest
}: StrategySpec = {}): StrategySpec {
  return {
    reconcileFrequency: '1s',
    rollingUpdate: { slowStartAdditiveIncrease: '100%', ...rollingUpdate },
    ...rest,
  };
}

export interface NodeOptions {
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  taints?: Taint[];
  ready?: 'True' | 'False' | 'Unknown';
}

const NOT_READY_TAINTS = { False: 'not-ready', Unknown: 'unreachable' };

/** A node, tainted as the node lifecycle controller would. */
export function node(name: string, options: NodeOptions = {}): Node {
  const { labels, annotations, taints = [], ready = 'True' } = options;
  const troubles =
    ready === 'True'
      ? []
      : ['NoSchedule', 'NoExecute'].map(effect => ({
          key: `node.kubernetes.io/${NOT_READY_TAINTS[ready]}`,
          effect,
        }));
  return {
    kind: 'Node',
    metadata: {
      name,
      uid: name,
      resourceVersion: '1',
      creationTimestamp: '2026-01-01T00:00:00Z',
      labels,
      annotations,
    },
    spec: { taints: [...taints, ...troubles] },
    status: { conditions: [{ type: 'Ready', status: ready }] },
  };
}

/** The names `n1` to `n<count>`. */
export function nodeNames(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `n${index + 1}`);
}

/** A template with any further fields on its container and its pod. */
export const withContainer = (
  fields: object,
  pod: object = {},
  metadata?: object,
): any => ({
  metadata,
  spec: { containers: [{ name: 'agent', image: 'v1', ...fields }], ...pod },
});
