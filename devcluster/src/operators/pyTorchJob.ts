import { toTimestamp, type KubeObject, type Pod } from '@mcad/core';
import type { Condition, PodTemplateSpec } from '@mcad/core/testing';
import {
  byName,
  hasEnded,
  indexes,
  isTerminating,
  podFrom,
  restartsOf,
  withLabel,
} from './children';
import {
  condition,
  conditionsWith,
  holds,
  type Conditioned,
} from './conditions';
import type { Decision, StandIn } from './StandIn';
import { PYTORCH_JOBS } from './types';

interface ReplicaSpec {
  replicas?: number;
  restartPolicy?: string;
  template: PodTemplateSpec;
}

interface PyTorchJob extends KubeObject {
  spec: {
    pytorchReplicaSpecs: Record<string, ReplicaSpec>;
    runPolicy?: {
      suspend?: boolean;
      backoffLimit?: number;
      cleanPodPolicy?: string;
    };
  };
  status?: Conditioned['status'] & { startTime?: string };
}

type PyTorchStage =
  'Created' | 'Running' | 'Restarting' | 'Suspended' | 'Succeeded' | 'Failed';
type Role = ReturnType<typeof rolesOf>[number];

const LABEL = 'training.kubeflow.org';
const FIRST_SIGNAL_EXIT_CODE = 128;

// A pod that is being deleted counts as failed, since a dead node would never say so.
const hasFailed = (pod: Pod) =>
  pod.status?.phase === 'Failed' ||
  (pod.status?.phase === 'Running' && isTerminating(pod));

function isRetried({ status }: Pod, restartPolicy: string): boolean {
  if (restartPolicy !== 'ExitCode') return restartPolicy !== 'Never';
  const exitCode = status?.containerStatuses?.[0]?.state?.terminated?.exitCode;
  return (exitCode ?? Infinity) >= FIRST_SIGNAL_EXIT_CODE;
}

function rolesOf({ metadata, spec }: PyTorchJob, pods: Pod[]) {
  return Object.entries(spec.pytorchReplicaSpecs).map(([name, role]) => {
    const { replicas = 1, restartPolicy = 'OnFailure', template } = role;
    const type = name.toLowerCase();
    const wanted = indexes(replicas).map(index =>
      podFrom(
        template,
        {
          name: `${metadata.name}-${type}-${index}`,
          labels: {
            [`${LABEL}/job-name`]: metadata.name,
            [`${LABEL}/replica-type`]: type,
            [`${LABEL}/replica-index`]: String(index),
          },
        },
        {
          restartPolicy: restartPolicy === 'ExitCode' ? 'Never' : restartPolicy,
        },
      ),
    );
    const present = withLabel(pods, `${LABEL}/replica-type`, type);
    const { create, remove } = byName(wanted, present);
    const kept = present.filter(pod => !remove.includes(pod));
    const failed = kept.filter(hasFailed);
    const retried = failed.filter(pod => isRetried(pod, restartPolicy));
    const inPhase = (phase: string) =>
      kept.filter(pod => pod.status?.phase === phase && !hasFailed(pod)).length;
    return {
      name,
      replicas,
      create,
      remove: [...remove, ...retried],
      isLost: retried.length < failed.length,
      counts: {
        active: inPhase('Running'),
        succeeded: inPhase('Succeeded'),
        failed: failed.length,
      },
    };
  });
}

function stageOf(
  job: PyTorchJob,
  roles: Role[],
  pods: Pod[],
): [PyTorchStage, string] {
  const restarts = pods.reduce((sum, pod) => sum + restartsOf(pod), 0);
  if (
    restarts > 0 &&
    restarts >= (job.spec.runPolicy?.backoffLimit ?? Infinity)
  ) {
    return ['Failed', 'has reached its backoff limit'];
  }
  // The master decides, or without one the workers.
  const deciding = roles.find(({ name }) => name === 'Master') ?? roles[0];
  if (deciding && deciding.counts.succeeded === deciding.replicas)
    return ['Succeeded', 'has succeeded'];
  const failing =
    roles.find(({ isLost }) => isLost) ??
    roles.find(({ counts }) => counts.failed > 0);
  if (failing) {
    return [
      failing.isLost ? 'Failed' : 'Restarting',
      `lost ${failing.counts.failed} ${failing.name} replica(s)`,
    ];
  }
  return deciding?.counts.active
    ? ['Running', 'is running']
    : ['Created', 'is created'];
}

/** `Created` stays true, and every other stage ends those before it. */
function conditionsAt(
  job: PyTorchJob,
  [stage, what]: [PyTorchStage, string],
  now: number,
): Condition[] {
  const of = (type: string, isTrue: boolean, text: string) =>
    condition(
      type,
      isTrue,
      `PyTorchJob${type}`,
      `PyTorchJob ${job.metadata.name} ${text}.`,
    );
  const ended = ['Running', 'Restarting', 'Suspended']
    .filter(type => type !== stage && holds(job, type))
    .map(type => of(type, false, what));
  return conditionsWith(
    job,
    [of('Created', true, 'is created'), ...ended, of(stage, true, what)],
    now,
  );
}

function cleanUp({ spec }: PyTorchJob, pods: Pod[]): Decision {
  const policy = spec.runPolicy?.cleanPodPolicy;
  if (policy === 'All') return { remove: pods };
  return policy === 'Running'
    ? { remove: pods.filter(pod => !hasEnded(pod)) }
    : {};
}

/** Kubeflow's PyTorchJob: numbered pods for each role. By default they outlive the job. */
export const pyTorchJob: StandIn<PyTorchJob, Pod> = {
  type: PYTORCH_JOBS,
  decide(job, pods, now) {
    if (holds(job, 'Succeeded') || holds(job, 'Failed'))
      return cleanUp(job, pods);
    if (
      job.spec.runPolicy?.suspend ||
      (holds(job, 'Suspended') && pods.some(isTerminating))
    ) {
      const conditions = conditionsAt(job, ['Suspended', 'is suspended'], now);
      return { status: { conditions }, remove: pods };
    }
    const roles = rolesOf(job, pods);
    const stage = stageOf(job, roles, pods);
    const status = {
      startTime: job.status?.startTime ?? toTimestamp(now),
      conditions: conditionsAt(job, stage, now),
      replicaStatuses: Object.fromEntries(
        roles.map(({ name, counts }) => [name, counts]),
      ),
    };
    if (stage[0] === 'Succeeded' || stage[0] === 'Failed') {
      return { status: { ...status, completionTime: toTimestamp(now) } };
    }
    return {
      status,
      create: roles.flatMap(({ create }) => create),
      remove: roles.flatMap(({ remove }) => remove),
    };
  },
};
