import type { KubeObject, Manifest, Pod } from '@mcad/core';
import type { PodTemplateSpec } from '@mcad/core/testing';
import {
  byName,
  hasEnded,
  indexes,
  isReady,
  isTerminating,
  podFrom,
  restartsOf,
  withLabel,
} from './children';
import { condition, conditionsWith, type Conditioned } from './conditions';
import type { StandIn } from './StandIn';
import { LEADER_WORKER_SETS } from './types';

interface LeaderWorkerSet extends KubeObject, Conditioned {
  spec: {
    replicas?: number;
    startupPolicy?: string;
    leaderWorkerTemplate: {
      size?: number;
      restartPolicy?: string;
      leaderTemplate?: PodTemplateSpec;
      workerTemplate: PodTemplateSpec;
    };
  };
}

const LABEL = 'leaderworkerset.sigs.k8s.io';
const GROUP = `${LABEL}/group-index`;
const WORKER = `${LABEL}/worker-index`;

/** The leader comes first. */
function podsOfGroup(
  { metadata, spec }: LeaderWorkerSet,
  group: number,
): Manifest[] {
  const {
    size = 1,
    workerTemplate,
    leaderTemplate = workerTemplate,
  } = spec.leaderWorkerTemplate;
  const leader = `${metadata.name}-${group}`;
  return indexes(size).map(index =>
    podFrom(
      index === 0 ? leaderTemplate : workerTemplate,
      {
        name: index === 0 ? leader : `${leader}-${index}`,
        labels: {
          [`${LABEL}/name`]: metadata.name,
          [GROUP]: String(group),
          [WORKER]: String(index),
        },
      },
      { restartPolicy: 'Always' },
    ),
  );
}

function planGroup(set: LeaderWorkerSet, group: number, pods: Pod[]) {
  const { startupPolicy, leaderWorkerTemplate } = set.spec;
  const { restartPolicy = 'RecreateGroupOnPodRestart' } = leaderWorkerTemplate;
  const isDisturbed = pods.some(
    pod => hasEnded(pod) || isTerminating(pod) || restartsOf(pod) > 0,
  );
  if (isDisturbed && restartPolicy === 'RecreateGroupOnPodRestart') {
    return { create: [], remove: pods, ready: false };
  }
  const wanted = podsOfGroup(set, group);
  const waitsForLeader =
    startupPolicy === 'LeaderReady' &&
    !withLabel(pods, WORKER, '0').some(isReady);
  const { create, remove } = byName(wanted, pods);
  return {
    create: create.filter(pod => !waitsForLeader || pod === wanted[0]),
    remove: pods.filter(pod => remove.includes(pod) || hasEnded(pod)),
    ready: create.length === 0 && pods.every(isReady),
  };
}

/** LeaderWorkerSet: groups of a leader and its workers, which restart together. */
export const leaderWorkerSet: StandIn<LeaderWorkerSet, Pod> = {
  type: LEADER_WORKER_SETS,
  decide(set, pods, now) {
    const { replicas = 1 } = set.spec;
    const groups = indexes(replicas).map(group =>
      planGroup(set, group, withLabel(pods, GROUP, String(group))),
    );
    const readyReplicas = groups.filter(({ ready }) => ready).length;
    const available = readyReplicas === replicas;
    const conditions = [
      condition('Progressing', !available, 'GroupsProgressing'),
      condition('Available', available, 'AllGroupsReady'),
    ];
    return {
      status: {
        replicas,
        readyReplicas,
        conditions: conditionsWith(set, conditions, now),
      },
      create: groups.flatMap(({ create }) => create),
      remove: [
        ...groups.flatMap(({ remove }) => remove),
        ...pods.filter(
          ({ metadata }) => Number(metadata.labels?.[GROUP]) >= replicas,
        ),
      ],
    };
  },
};
