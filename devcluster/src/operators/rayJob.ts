import { toTimestamp, type KubeObject, type Manifest } from '@mcad/core';
import type { PodTemplateSpec } from '@mcad/core/testing';
import { holds, type Conditioned } from './conditions';
import type { RayClusterSpec } from './rayCluster';
import type { Decision, StandIn } from './StandIn';
import { RAY_JOBS } from './types';

interface RayJob extends KubeObject {
  spec: {
    entrypoint?: string;
    rayClusterSpec: RayClusterSpec;
    submitterPodTemplate?: PodTemplateSpec;
    clusterSelector?: Record<string, string>;
    suspend?: boolean;
    shutdownAfterJobFinishes?: boolean;
    ttlSecondsAfterFinished?: number;
  };
  status?: {
    jobDeploymentStatus?: string;
    startTime?: string;
    endTime?: string;
  };
}

type Child = KubeObject & Conditioned;

const SUBMITTER = {
  name: 'ray-job-submitter',
  resources: {
    requests: { cpu: '500m', memory: '200Mi' },
    limits: { cpu: '1', memory: '1Gi' },
  },
};

const clusterName = ({ metadata }: RayJob) =>
  `${metadata.name}-${metadata.uid.slice(0, 5)}`;

const originOf = ({ name }: RayJob['metadata']) => ({
  'ray.io/originated-from-crd': 'RayJob',
  'ray.io/originated-from-cr-name': name,
});

function clusterOf(job: RayJob): Manifest {
  const { annotations } = job.metadata;
  const labels = { ...job.metadata.labels, ...originOf(job.metadata) };
  return {
    apiVersion: 'ray.io/v1',
    kind: 'RayCluster',
    metadata: { name: clusterName(job), labels, annotations },
    spec: job.spec.rayClusterSpec,
  };
}

/** The real submitter follows the entrypoint to its end, so ours is the entrypoint. */
function submitterOf({ metadata, spec }: RayJob): Manifest {
  const image =
    spec.rayClusterSpec.headGroupSpec.template.spec.containers[0]?.image;
  const template = spec.submitterPodTemplate ?? {
    spec: { containers: [{ ...SUBMITTER, image }] },
  };
  const [first, ...others] = template.spec.containers;
  const command = ['sh', '-c', spec.entrypoint ?? 'ray job submit'];
  const containers = [{ command, ...first }, ...others];
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: metadata.name, labels: originOf(metadata) },
    spec: {
      backoffLimit: 0,
      template: {
        ...template,
        spec: { restartPolicy: 'Never', ...template.spec, containers },
      },
    },
  };
}

/** Unless it is asked to shut down, the cluster outlives the job. */
function afterTheEnd(
  { spec }: RayJob,
  cluster: Child | undefined,
  endedAt: number,
  now: number,
): Decision {
  if (!cluster || !spec.shutdownAfterJobFinishes) return {};
  const wakeAt = endedAt + (spec.ttlSecondsAfterFinished ?? 0) * 1000;
  return now < wakeAt ? { wakeAt } : { remove: [cluster] };
}

function stageOf(submitter: Child | undefined, now: number) {
  if (!submitter) return { jobDeploymentStatus: 'Initializing' };
  const endTime = toTimestamp(now);
  if (holds(submitter, 'Complete')) {
    return { jobDeploymentStatus: 'Complete', jobStatus: 'SUCCEEDED', endTime };
  }
  return holds(submitter, 'Failed')
    ? {
        jobDeploymentStatus: 'Failed',
        jobStatus: 'FAILED',
        reason: 'AppFailed',
        message: 'The entrypoint failed',
        endTime,
      }
    : { jobDeploymentStatus: 'Running', jobStatus: 'RUNNING' };
}

function faultOf({ spec }: RayJob): string | undefined {
  if (!spec.suspend) return undefined;
  if (spec.clusterSelector)
    return 'It cannot be suspended with a clusterSelector';
  return spec.shutdownAfterJobFinishes
    ? undefined
    : 'It cannot be suspended without shutdownAfterJobFinishes';
}

/** KubeRay's RayJob: a RayCluster, and once that is ready a Job that submits the work. */
export const rayJob: StandIn<RayJob, Child> = {
  type: RAY_JOBS,
  decide(job, children, now) {
    const cluster = children.find(({ kind }) => kind === 'RayCluster');
    const submitter = children.find(({ kind }) => kind === 'Job');
    const { startTime = toTimestamp(now), endTime } = job.status ?? {};
    if (endTime) return afterTheEnd(job, cluster, Date.parse(endTime), now);
    const fault = faultOf(job);
    if (fault) {
      const failed = {
        jobDeploymentStatus: 'ValidationFailed',
        message: fault,
      };
      return { status: { ...failed, endTime: toTimestamp(now) } };
    }
    if (job.spec.suspend) {
      const jobDeploymentStatus =
        children.length > 0 ? 'Suspending' : 'Suspended';
      return { status: { jobDeploymentStatus }, remove: children };
    }
    const status = {
      rayClusterName: clusterName(job),
      startTime,
      ...stageOf(submitter, now),
    };
    if (!cluster) return { status, create: [clusterOf(job)] };
    const submits = !submitter && holds(cluster, 'RayClusterProvisioned');
    return { status, create: submits ? [submitterOf(job)] : [] };
  },
};
