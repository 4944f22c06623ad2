// What operators make that makes pods in turn. A restore takes such a child's owner away, so only
// its operator's marks say whose it was.
import {
  namespacedType,
  type KubeObject,
  type Manifest,
  type ResourceType,
} from '../../kube';
import { RESTORE_LABEL } from '../api/names';
import { valueAt } from '../model/paths';
import { QUEUED_TYPES } from '../queued/types';

/** The name of the object that a child was made for, and the kinds that this may have. */
export interface FormerParent {
  kinds: string[];
  name: string;
}

interface ChildKind {
  type: ResourceType;
  of: string[];
  parentName(child: KubeObject): unknown;
}

const labelled =
  (key: string, ...at: string[]) =>
  (child: unknown) =>
    valueAt(child, [...at, 'metadata', 'labels', key]);

const isTrainJobsStep = labelled(
  'trainer.kubeflow.org/trainjob-ancestor-step',
  'template',
);

function trainJobOf(jobSet: KubeObject) {
  const jobs = valueAt(jobSet, ['spec', 'replicatedJobs']);
  return (
    Array.isArray(jobs) && jobs.some(isTrainJobsStep) && jobSet.metadata.name
  );
}

const rayJobOf = (child: KubeObject) =>
  labelled('ray.io/originated-from-crd')(child) === 'RayJob' &&
  labelled('ray.io/originated-from-cr-name')(child);

const CHILD_KINDS: ChildKind[] = [
  {
    type: QUEUED_TYPES.Job,
    of: ['JobSet', 'TrainJob'],
    parentName: labelled('jobset.sigs.k8s.io/jobset-name'),
  },
  { type: QUEUED_TYPES.JobSet, of: ['TrainJob'], parentName: trainJobOf },
  { type: QUEUED_TYPES.Job, of: ['RayJob'], parentName: rayJobOf },
  { type: QUEUED_TYPES.RayCluster, of: ['RayJob'], parentName: rayJobOf },
  {
    type: QUEUED_TYPES.Job,
    of: ['MPIJob'],
    parentName: labelled('training.kubeflow.org/job-name', 'spec', 'template'),
  },
  {
    type: namespacedType('apps/v1', 'StatefulSet', 'statefulsets'),
    of: ['LeaderWorkerSet'],
    parentName: labelled('leaderworkerset.sigs.k8s.io/name'),
  },
];

export const childTypesOf = ({ kind }: Manifest): ResourceType[] =>
  CHILD_KINDS.filter(({ of }) => of.includes(kind)).map(({ type }) => type);

/** Undefined unless it is such a child, restored and with no owner. It needs its `kind` and its `spec`. */
export function formerParentOf(object: KubeObject): FormerParent | undefined {
  const { labels, ownerReferences } = object.metadata;
  if (!labels?.[RESTORE_LABEL] || ownerReferences?.length) return undefined;
  for (const { type, of: kinds, parentName } of CHILD_KINDS) {
    const name = type.kind === object.kind && parentName(object);
    if (name && typeof name === 'string') return { kinds, name };
  }
  return undefined;
}
