// What an update took from a node stays on record in the parent's status until the node has it back.
import { parseQuantity, type Node, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import type { DamagedNode, RevisionRecord } from '../api/statusSchemas';
import { isFaltering, symptomsOf } from '../canary/podSymptoms';
import { nodeReadiness } from '../fleet/nodeState';
import { vacatedAt, type Observed } from '../fleet/observe';
import type { Slot } from '../fleet/slots';
import { orderBy, unlessEmpty } from '../ordering';
import { isServing, restartsOf } from '../pods/podState';
import {
  evidenceOf,
  replicaSetNamed,
  runsTemplate,
  type KeptRevision,
} from '../revisions/replicaSets';
import { ROUNDING } from '../snapshot';
import { describeLoss, lossesOn, storedBaseline } from './baselines';
import { AFTER_WATCH, isWatched } from './judgeUpdate';
import { resourceGrace } from './safeguards';

/** @limit Nodes in `status.damagedNodes`. */
const MOST_DAMAGED = 250;

/** What a node was like before a revision came to it. */
type NodeBefore = Omit<DamagedNode, 'node' | 'trouble'> & { wasReady: boolean };

/** The entry as the node is now, or none if it is whole again. */
function review(
  { strategy }: Observed,
  before: NodeBefore,
  node: Node,
): DamagedNode[] {
  const { resources: rule, nodeHealth } = strategy.safeguards.verdicts;
  const losses = rule ? lossesOn(node, before.resources) : [];
  const { revision } = before;
  const about = { node: node.metadata.name, revision };
  if (losses[0]) {
    const trouble = `${describeLoss(losses[0])} before revision ${revision}`;
    const resources = losses.map(each => [each.resource, each.offered]);
    return [{ ...about, trouble, resources: Object.fromEntries(resources) }];
  }
  return nodeHealth && before.wasReady && nodeReadiness(node) !== 'True'
    ? [{ ...about, trouble: `is not Ready since revision ${revision}` }]
    : [];
}

/** The nodes whose state is a revision's doing. One that has not failed has a grace. */
function nodesInCare(
  observed: Observed,
  { replicaSet, revision: { failure } }: KeptRevision,
  isInUse: boolean,
) {
  const { nodes, now, podsOn, isLeaving, strategy } = observed;
  if (isInUse && !failure) {
    const grace = resourceGrace(strategy.safeguards) + ROUNDING;
    const overdue = replicaSet.status?.evidence?.suspects
      ?.filter(({ verdict }) => verdict === 'resources')
      .filter(({ since }) => now >= Date.parse(since) + grace)
      .map(({ node }) => node);
    return nodes.filter(({ metadata }) => overdue?.includes(metadata.name));
  }
  // Taking a failed canary's pod away can do harm too.
  const isRollingBack =
    replicaSet.status?.status === 'canary-failed' &&
    now < Date.parse(failure?.time ?? '') + AFTER_WATCH;
  const isOwn = (pod: Pod) => runsTemplate(pod, replicaSet) && !isLeaving(pod);
  return nodes.filter(
    node =>
      isRollingBack || vacatedAt(replicaSet, node) || podsOn(node).some(isOwn),
  );
}

/** The nodes that lack what they had before some revision. `inUse` are the active replica set and the canary's. */
export function noteDamage(
  observed: Observed,
  revisions: readonly RevisionRecord[],
  inUse: readonly (ReplicaSet | undefined)[],
): DamagedNode[] | undefined {
  const { status, replicaSets, nodes, now } = observed;
  const found = revisions.flatMap(revision => {
    const replicaSet = replicaSetNamed(replicaSets, revision.replicaSet);
    const { current, status: role } = replicaSet?.status ?? {};
    const isGone = role === 'unknown' && !current;
    if (!replicaSet || isGone || !isWatched(revision, now)) return [];
    const kept = { replicaSet, revision };
    return nodesInCare(observed, kept, inUse.includes(replicaSet)).flatMap(
      node => {
        const baseline = storedBaseline(evidenceOf(kept)?.baselines, node);
        if (!baseline) return [];
        const wasReady = !baseline.problems.includes('Ready');
        const before = { ...baseline, revision: revision.number, wasReady };
        return review(observed, before, node);
      },
    );
  });
  const byName = new Map(nodes.map(node => [node.metadata.name, node]));
  const kept = (status.damagedNodes ?? []).flatMap(entry => {
    const node = byName.get(entry.node);
    const wasReady = !entry.resources;
    return node ? review(observed, { ...entry, wasReady }, node) : [];
  });
  // The first to do harm keeps the blame, unless all that is known of it is a node that is down.
  const entries = new Map<string, DamagedNode>();
  for (const entry of [...kept, ...found]) {
    const known = entries.get(entry.node);
    const isNews = known
      ? !known.resources && entry.resources
      : entries.size < MOST_DAMAGED;
    if (isNews) entries.set(entry.node, entry);
  }
  return unlessEmpty(orderBy([...entries.values()], e => [e.node]));
}

/**
 * Whether a node's pod is no loss, so that replacing it costs no budget: it is not ready, or only
 * between crashes, or its revision has left the node with none of a device.
 */
export function isBroken(observed: Observed, slot: Slot): boolean {
  const { status, strategy, now } = observed;
  const { node, name, pod } = slot;
  if (!pod || !isServing(pod)) return true;
  const isLooping =
    restartsOf(pod) > 0 &&
    symptomsOf(pod).restarts > strategy.safeguards.maxRestarts &&
    isFaltering(pod, strategy.safeguards, now);
  const damage = status.damagedNodes?.find(each => each.node === name);
  return (
    isLooping ||
    (damage !== undefined &&
      damage.revision === observed.revisionOf(pod)?.number &&
      lossesOn(node, damage.resources).some(l => !parseQuantity(l.offers)))
  );
}
