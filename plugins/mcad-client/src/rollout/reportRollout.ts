import {
  viewRollout,
  type ExtendedDaemonSet,
  type RolloutView,
  type viewRolloutPods,
} from '@mcad/core';
import { inScope, type Notice, type NoticeReason } from '../queue/notices';

type RolloutParts = Parameters<typeof viewRolloutPods>[1];

/** Something that the reader of a roll-out has to know so as not to be misled by the rest. */
export interface RolloutNotice extends Omit<Notice, 'reason'> {
  reason: NoticeReason | 'ReplicaSetsForbidden';
}

/** One roll-out as one person may see it. */
export interface RolloutReport {
  /** The gravest first. */
  notices: RolloutNotice[];
  rollout: RolloutView;
}

/** Says what is missing. A list that is absent from `details` was forbidden. */
export function forbiddenNotices(
  { metadata }: ExtendedDaemonSet,
  { replicaSets, pods }: RolloutParts,
): RolloutNotice[] {
  const place = inScope(metadata.namespace);
  const notices: RolloutNotice[] = [];
  if (!replicaSets) {
    const message = `You may not list ExtendedDaemonSetReplicaSets ${place}, so no images are shown.`;
    notices.push({ reason: 'ReplicaSetsForbidden', message });
  }
  if (!pods) {
    const message = `You may not list pods ${place}, so none are shown.`;
    notices.push({ reason: 'PodsForbidden', message });
  }
  return notices;
}

/** Puts together what was read. Only a canary's pods are shown, so only they can be missed. */
export function reportRollout(
  daemonSet: ExtendedDaemonSet,
  details: RolloutParts,
  graver: Notice[],
  now: number,
): RolloutReport {
  const pods = daemonSet.status?.canary ? details.pods : [];
  const unattended = graver.some(({ reason }) => reason === 'NoLeader');
  return {
    notices: [...graver, ...forbiddenNotices(daemonSet, { ...details, pods })],
    rollout: viewRollout(daemonSet, now, { ...details, pods, unattended }),
  };
}
