// Each read throws a QueueError when roll-outs are not installed, or when there is not exactly one
// of the name. Without a namespace, a name is looked for in all.
import {
  rolloutDiff,
  rolloutHistory,
  slimNode,
  viewRollout,
  viewRolloutPods,
  type RevisionView,
  type RolloutPodView,
  type RolloutView,
} from '@mcad/core';
import {
  NODES,
  type KubeClient,
  type ObjectRef,
  type Selection,
} from '@mcad/kube';
import { ActionRefused } from '../actions/ActionRefused';
import { readLease } from '../queue/controllerState';
import { leaseNotices } from '../queue/notices';
import { unlessForbidden } from '../queue/refusals';
import {
  findRollout,
  nameOf,
  partsOf,
  readDaemonSets,
  readPods,
  readReplicaSets,
  readWork,
  type RolloutName,
} from './findRollout';
import {
  forbiddenNotices,
  reportRollout,
  type RolloutNotice,
  type RolloutReport,
} from './reportRollout';

/** A roll-out's pods, by node. */
export interface RolloutPods extends RolloutName {
  items: RolloutPodView[];
}

/** A roll-out's revisions, oldest first. */
export interface RolloutHistory extends RolloutName {
  notices: RolloutNotice[];
  items: RevisionView[];
}

/** An earlier template, and the one in the spec. */
export type RolloutDiff = Awaited<ReturnType<typeof diffRollout>>;

/** Roll-outs by namespace and name, without pods, and with images if replica sets may be listed. */
export async function listRollouts(
  client: KubeClient,
  selection: Selection = {},
): Promise<RolloutView[]> {
  const daemonSets = await readDaemonSets(client, selection);
  if (!daemonSets.length) return [];
  const { namespace } = selection;
  const replicaSets = await unlessForbidden(
    readReplicaSets(client, { namespace }),
  );
  const now = Date.now();
  return daemonSets.map(each => viewRollout(each, now, { replicaSets }));
}

/** One roll-out. It takes only the right to get it; what else is forbidden is left out, with a notice. */
export async function readRollout(
  client: KubeClient,
  ref: ObjectRef,
): Promise<RolloutReport> {
  const daemonSet = await findRollout(client, ref);
  const parts = partsOf(daemonSet);
  const [replicaSets, pods, lease, seen] = await Promise.all([
    unlessForbidden(readReplicaSets(client, parts)),
    daemonSet.status?.canary && unlessForbidden(readPods(client, parts)),
    readLease(client),
    daemonSet.status?.busyNodes && unlessForbidden(readWork(client)),
  ]);
  const now = Date.now();
  const notices = leaseNotices(lease, now);
  const work = seen && { pods: seen.pods, wrappers: seen.wrappers ?? [] };
  return reportRollout(daemonSet, { replicaSets, pods, work }, notices, now);
}

/** All the pods of a roll-out. It takes the right to list pods; that to list nodes adds `nodeReady`. */
export async function listRolloutPods(
  client: KubeClient,
  ref: ObjectRef,
): Promise<RolloutPods> {
  const daemonSet = await findRollout(client, ref);
  const [pods, nodes] = await Promise.all([
    readPods(client, partsOf(daemonSet)),
    unlessForbidden(client.listAs(NODES, {}, slimNode)),
  ]);
  const items = viewRolloutPods(daemonSet, { pods, nodes: nodes?.items });
  return { ...nameOf(daemonSet), items };
}

/** The revisions that are kept. The right to list replica sets adds their images and pods. */
export async function readRolloutHistory(
  client: KubeClient,
  ref: ObjectRef,
): Promise<RolloutHistory> {
  const daemonSet = await findRollout(client, ref);
  const replicaSets = await unlessForbidden(
    readReplicaSets(client, partsOf(daemonSet)),
  );
  return {
    ...nameOf(daemonSet),
    notices: forbiddenNotices(daemonSet, { replicaSets, pods: [] }),
    items: rolloutHistory(daemonSet, replicaSets),
  };
}

type ComparedTemplates = Pick<
  Extract<ReturnType<typeof rolloutDiff>, { applies: true }>,
  'from' | 'to'
>;

/**
 * The template that `undoRollout` would go back to, or that of `fromRevision`, and the one in the
 * spec. It takes the right to list replica sets.
 *
 * @throws ActionRefused when there is no such revision.
 */
export async function diffRollout(
  client: KubeClient,
  ref: ObjectRef,
  fromRevision?: number,
): Promise<ReturnType<typeof nameOf> & ComparedTemplates> {
  const daemonSet = await findRollout(client, ref);
  const replicaSets = await readReplicaSets(client, partsOf(daemonSet));
  const diff = rolloutDiff(daemonSet, replicaSets, fromRevision);
  if (!diff.applies) {
    const message = `cannot compare ${ref.name}: ${diff.reason}`;
    throw new ActionRefused('NotApplicable', message);
  }
  return { ...nameOf(daemonSet), from: diff.from, to: diff.to };
}
