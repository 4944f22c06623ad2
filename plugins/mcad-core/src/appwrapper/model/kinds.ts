// One small adapter for each kind that makes pods.
import {
  parseApiVersion,
  trueCondition,
  type Condition,
  type KubeObject,
  type Manifest,
} from '../../kube';
import {
  childrenAt,
  countAt,
  findPodTemplates,
  valueAt,
  type Path,
} from './paths';

/** A live item, with the parts of its status that say how it ended. */
export interface ItemObject extends KubeObject {
  status?: {
    conditions?: Condition[];
    phase?: string;
    reason?: string;
    message?: string;
    jobStatus?: string;
    jobDeploymentStatus?: string;
    startTime?: string;
    active?: number;
    succeeded?: number;
    failed?: number;
    terminating?: number;
    uncountedTerminatedPods?: Record<string, string[]>;
  };
}

export interface TemplateUse {
  path: Path;
  /** How many pods run at once. */
  count: number;
  /** How many must succeed before no more are made, where that is more than `count`. */
  completions?: number;
}

export interface ItemOutcome {
  outcome: 'Succeeded' | 'Failed';
  message?: string;
}

export interface KindAdapter {
  /** A job and a pod end by themselves, a service does not, and of others we cannot tell. */
  lifetime: 'job' | 'pod' | 'service' | 'unknown';
  /** All its pods reach the scheduler within moments of its creation. */
  prompt?: boolean;
  templates(manifest: Manifest): TemplateUse[];
  outcome?(object: ItemObject): ItemOutcome | undefined;
  /** When its controller took it up, if that has made no pod for it. */
  idleSince?(object: ItemObject): string | undefined;
}

const failure = (why: { reason?: string; message?: string }): ItemOutcome => ({
  outcome: 'Failed',
  message: [why.reason, why.message].filter(Boolean).join(': ') || undefined,
});

const byConditions =
  (successType: string) =>
  ({ status }: ItemObject): ItemOutcome | undefined => {
    if (trueCondition(status?.conditions, successType)) {
      return { outcome: 'Succeeded' };
    }
    const failed = trueCondition(status?.conditions, 'Failed');
    return failed && failure(failed);
  };

function jobIdleSince({ status = {} }: ItemObject): string | undefined {
  const { active, succeeded, failed, terminating, conditions } = status;
  const uncounted = Object.values(status.uncountedTerminatedPods ?? {}).flat();
  const hasPods = [
    active,
    succeeded,
    failed,
    terminating,
    uncounted.length,
  ].some(Boolean);
  return hasPods || trueCondition(conditions, 'Suspended')
    ? undefined
    : status.startTime;
}

/** `template` × `replicas`, both below `parent`. */
const replicated = (manifest: Manifest, parent: Path): TemplateUse => ({
  path: [...parent, 'template'],
  count: countAt(manifest, [...parent, 'replicas']),
});

function jobPods(manifest: Manifest, spec: Path, copies = 1): TemplateUse {
  const parallelism = countAt(manifest, [...spec, 'parallelism']);
  const completions = countAt(manifest, [...spec, 'completions'], parallelism);
  return {
    path: [...spec, 'template'],
    count: copies * Math.min(parallelism, completions),
    completions: copies * completions,
  };
}

function rayPods(manifest: Manifest, spec: Path): TemplateUse[] {
  const workers = childrenAt(manifest, [...spec, 'workerGroupSpecs']).map(
    group => {
      const count = (field: string, fallback?: number) =>
        countAt(manifest, [...group, field], fallback);
      const wanted = Math.max(count('replicas'), count('minReplicas', 0));
      const most = valueAt(manifest, [...group, 'suspend'])
        ? 0
        : count('maxReplicas', wanted);
      return {
        path: [...group, 'template'],
        count: Math.min(wanted, most) * count('numOfHosts'),
      };
    },
  );
  return [
    { path: [...spec, 'headGroupSpec', 'template'], count: 1 },
    ...workers,
  ];
}

function leaderWorkerPods(manifest: Manifest): TemplateUse[] {
  const group = ['spec', 'leaderWorkerTemplate'];
  const groups = countAt(manifest, ['spec', 'replicas']);
  const size = Math.max(1, countAt(manifest, [...group, 'size']));
  const leader = [...group, 'leaderTemplate'];
  const leaders = valueAt(manifest, leader) ? groups : 0;
  return [
    { path: leader, count: leaders },
    { path: [...group, 'workerTemplate'], count: groups * size - leaders },
  ];
}

const replicatedService: KindAdapter = {
  lifetime: 'service',
  templates: manifest => [replicated(manifest, ['spec'])],
};

const ADAPTERS: Record<string, KindAdapter> = {
  '/Pod': {
    lifetime: 'pod',
    prompt: true,
    templates: () => [{ path: [], count: 1 }],
    outcome: ({ status }) => {
      if (status?.phase === 'Succeeded') return { outcome: 'Succeeded' };
      return status?.phase === 'Failed' ? failure(status) : undefined;
    },
  },
  '/PodTemplate': { lifetime: 'unknown', templates: () => [] },
  'apps/Deployment': { ...replicatedService, prompt: true },
  'apps/ReplicaSet': { ...replicatedService, prompt: true },
  'apps/StatefulSet': replicatedService,
  'batch/Job': {
    lifetime: 'job',
    prompt: true,
    templates: manifest => [jobPods(manifest, ['spec'])],
    outcome: byConditions('Complete'),
    idleSince: jobIdleSince,
  },
  'jobset.x-k8s.io/JobSet': {
    lifetime: 'job',
    templates: manifest =>
      childrenAt(manifest, ['spec', 'replicatedJobs']).map(job =>
        jobPods(
          manifest,
          [...job, 'template', 'spec'],
          countAt(manifest, [...job, 'replicas']),
        ),
      ),
    outcome: byConditions('Completed'),
  },
  'kubeflow.org/PyTorchJob': {
    lifetime: 'job',
    templates: manifest =>
      childrenAt(manifest, ['spec', 'pytorchReplicaSpecs']).map(role =>
        replicated(manifest, role),
      ),
    outcome: byConditions('Succeeded'),
  },
  'leaderworkerset.x-k8s.io/LeaderWorkerSet': {
    lifetime: 'service',
    templates: leaderWorkerPods,
  },
  'ray.io/RayCluster': {
    lifetime: 'service',
    templates: manifest => rayPods(manifest, ['spec']),
  },
  'ray.io/RayJob': {
    lifetime: 'job',
    templates: manifest => [
      ...rayPods(manifest, ['spec', 'rayClusterSpec']),
      { path: ['spec', 'submitterPodTemplate'], count: 1 },
    ],
    // `jobStatus` alone is not final: KubeRay may still retry the job.
    outcome: ({ status }) => {
      const stage = status?.jobDeploymentStatus ?? '';
      if (!status || !/^(Complete|Failed|ValidationFailed)$/.test(stage)) {
        return undefined;
      }
      return stage === 'Complete' && status.jobStatus !== 'FAILED'
        ? { outcome: 'Succeeded' }
        : failure(status);
    },
  },
};

/** For kinds that an admin adds: each pod template, times the `replicas` beside it. */
const ANY_OTHER_KIND: KindAdapter = {
  lifetime: 'unknown',
  templates: manifest =>
    findPodTemplates(manifest).map(path => ({
      path,
      count: countAt(manifest, [...path.slice(0, -1), 'replicas']),
    })),
};

/** `group/Kind`: a kind in any version of its group. */
export function groupKindOf(manifest: {
  apiVersion: string;
  kind: string;
}): string {
  return `${parseApiVersion(manifest.apiVersion).group}/${manifest.kind}`;
}

export function adapterFor(manifest: Manifest): KindAdapter {
  return ADAPTERS[groupKindOf(manifest)] ?? ANY_OTHER_KIND;
}
