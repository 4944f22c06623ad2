// The kinds whose pods run until they are deleted.
import type { Manifest } from '../../../kube';
import { countAt, valueAt } from '../paths';
import { replicated, type KindAdapter, type TemplateUse } from './adapter';

export const deployment: KindAdapter = {
  lifetime: 'service',
  prompt: true,
  templates: manifest => [replicated(manifest, ['spec'])],
};

export const statefulSet: KindAdapter = {
  lifetime: 'service',
  templates: manifest => {
    const policy = valueAt(manifest, ['spec', 'podManagementPolicy']);
    const role = { isOrdered: policy !== 'Parallel' };
    return [{ ...replicated(manifest, ['spec']), role }];
  },
};

function leadersAndWorkers(manifest: Manifest): TemplateUse[] {
  const group = ['spec', 'leaderWorkerTemplate'];
  const groups = countAt(manifest, ['spec', 'replicas']);
  const size = Math.max(1, countAt(manifest, [...group, 'size']));
  const [leader, worker] = [
    [...group, 'leaderTemplate'],
    [...group, 'workerTemplate'],
  ];
  const waitsForLeaders =
    valueAt(manifest, ['spec', 'startupPolicy']) === 'LeaderReady';
  if (!valueAt(manifest, leader)) {
    const role = waitsForLeaders ? { fewest: groups } : undefined;
    return [{ path: worker, count: groups * size, role }];
  }
  const startsAfter = [{ path: leader, are: 'Ready' as const }];
  return [
    { path: leader, count: groups },
    {
      path: worker,
      count: groups * (size - 1),
      role: waitsForLeaders ? { startsAfter } : undefined,
    },
  ];
}

export const leaderWorkerSet: KindAdapter = {
  lifetime: 'service',
  templates: leadersAndWorkers,
};
