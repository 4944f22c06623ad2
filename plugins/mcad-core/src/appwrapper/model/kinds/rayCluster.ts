import type { Container, Manifest } from '../../../kube';
import { childrenAt, countAt, valueAt, type Path } from '../paths';
import type { KindAdapter, TemplateUse } from './adapter';

const AUTOSCALER_SIZE = { cpu: '500m', memory: '512Mi' };

/** The head of the cluster whose spec is at a path, and then each group of workers. */
export function rayPods(
  manifest: Manifest,
  spec: Path,
  besideHead: Container[] = [],
): TemplateUse[] {
  const isScaled = valueAt(manifest, [...spec, 'enableInTreeAutoscaling']);
  const autoscaler = {
    name: 'autoscaler',
    resources: valueAt(manifest, [
      ...spec,
      'autoscalerOptions',
      'resources',
    ]) ?? { requests: AUTOSCALER_SIZE, limits: AUTOSCALER_SIZE },
  };
  const head = {
    path: [...spec, 'headGroupSpec', 'template'],
    count: 1,
    added: isScaled ? [...besideHead, autoscaler] : besideHead,
  };
  const groups = childrenAt(manifest, [...spec, 'workerGroupSpecs']);
  const workers = groups.map(group => {
    const count = (field: string, fallback: number) =>
      countAt(manifest, [...group, field], fallback);
    const least = count('minReplicas', 0);
    const wanted = Math.max(count('replicas', 0), least);
    const most = valueAt(manifest, [...group, 'suspend'])
      ? 0
      : count('maxReplicas', wanted);
    const hosts = count('numOfHosts', 1);
    return {
      path: [...group, 'template'],
      count: Math.min(wanted, most) * hosts,
      role: isScaled ? { fewest: least * hosts } : undefined,
    };
  });
  return [head, ...workers];
}

export const rayCluster: KindAdapter = {
  lifetime: 'service',
  groups: ['spec', 'workerGroupSpecs'],
  templates: manifest => rayPods(manifest, ['spec']),
};
