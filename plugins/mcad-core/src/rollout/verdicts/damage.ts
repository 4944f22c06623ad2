// What an update took from a node stays on record in the parent's status until the node has it back.
import { parseDuration, parseQuantity, type Node } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import type { DamagedNode, RevisionRecord } from '../api/statusSchemas';
import { ROUNDING } from '../canary/judgeCanary';
import { isFaltering, symptomsOf } from '../canary/podSymptoms';
import { nodeReadiness } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { runsTemplate, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isServing, restartsOf } from '../pods/podState';
import { replicaSetNamed } from '../revisions/replicaSets';
import { lossesOn, readBaselines } from './baselines';
import { AFTER_WATCH, isWatched } from './judgeUpdate';

/** @limit Nodes in `status.damagedNodes`. */
const MOST_DAMAGED = 250;

/** The entry as the node is now, or none if it is whole again. */
function review(
  { strategy }: Observed,
  entry: Entry,
  node: Node,
): DamagedNode[] {
  const { resources: rule, nodeHealth } = strategy.safeguards.verdicts;
  const losses = rule ? lossesOn(node, entry.resources) : [];
  const [loss] = losses;
  const { revision } = entry;
  const about = { node: entry.node, revision };
  if (loss) {
    const trouble = `offers ${loss.offers} ${loss.resource}, and offered ${loss.offered} before revision ${revision}`;
    const resources = losses.map(
      each => [each.resource, each.offered] as const,
    );
    return [{ ...about, trouble, resources: Object.fromEntries(resources) }];
  }
  return nodeHealth && entry.wasReady && nodeReadiness(node) !== 'True'
    ? [{ ...about, trouble: `is not Ready since revision ${revision}` }]
    : [];
}

type Entry = Omit<DamagedNode, 'trouble'> & { wasReady: boolean };

/** The nodes whose state is a revision's doing. One that is still in good standing has a grace. */
function nodesInCare(
  observed: Observed,
  replicaSet: ReplicaSet,
  { failure }: RevisionRecord,
  isInUse: boolean,
): readonly Node[] {
  const { nodes, now, podsByNode, strategy } = observed;
  if (isInUse && !failure) {
    const rule = strategy.safeguards.verdicts.resources;
    const grace = (parseDuration(rule?.grace ?? '') ?? 0) + ROUNDING;
    const overdue = replicaSet.status?.evidence?.suspects
      ?.filter(({ verdict }) => verdict === 'resources')
      .filter(({ since }) => now >= Date.parse(since) + grace)
      .map(({ node }) => node);
    return overdue?.length
      ? nodes.filter(({ metadata }) => overdue.includes(metadata.name))
      : [];
  }
  // Taking a failed canary's pod away can do harm too.
  const isRollingBack =
    replicaSet.status?.status === 'canary-failed' &&
    now < Date.parse(failure?.time ?? '') + AFTER_WATCH;
  return nodes.filter(
    node =>
      isRollingBack ||
      observed.vacatedAt(replicaSet, node) ||
      podsByNode
        .get(node.metadata.name)
        ?.some(
          pod => runsTemplate(pod, replicaSet) && !observed.isLeaving(pod),
        ),
  );
}

/** The nodes that lack what they had before some revision. `inUse` are the active replica set and the canary's. */
export function noteDamage(
  observed: Observed,
  revisions: readonly RevisionRecord[],
  inUse: readonly (ReplicaSet | undefined)[],
): DamagedNode[] | undefined {
  const { daemonSet, replicaSets, nodes, now } = observed;
  const found = revisions.flatMap(revision => {
    const replicaSet = replicaSetNamed(replicaSets, revision.replicaSet);
    const { evidence, current, status } = replicaSet?.status ?? {};
    const isGone = status === 'unknown' && !current;
    if (!replicaSet || isGone || !isWatched(revision, now)) return [];
    if (evidence?.revision !== revision.number) return [];
    const isInUse = inUse.includes(replicaSet);
    const cared = nodesInCare(observed, replicaSet, revision, isInUse);
    const baselineOf = readBaselines(cared.length ? evidence.baselines : []);
    return cared.flatMap(node => {
      const { name } = node.metadata;
      const baseline = baselineOf(node);
      if (!baseline) return [];
      const wasReady = !baseline.problems.includes('Ready');
      const entry = { ...baseline, node: name, revision: revision.number };
      return review(observed, { ...entry, wasReady }, node);
    });
  });
  const stored = daemonSet.status?.damagedNodes ?? [];
  if (stored.length + found.length === 0) return undefined;
  const byName = new Map(nodes.map(node => [node.metadata.name, node]));
  const kept = stored.flatMap(entry => {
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
  return entries.size
    ? orderBy([...entries.values()], e => [e.node])
    : undefined;
}

/**
 * Whether a node's pod is no loss, so that replacing it costs no budget: it is not ready, or only
 * between crashes, or its revision has left the node with none of a device.
 */
export function isBroken(observed: Observed, { node, pod }: Slot): boolean {
  const { daemonSet, strategy, now } = observed;
  if (!pod || !isServing(pod)) return true;
  const isLooping =
    restartsOf(pod) > 0 &&
    symptomsOf(pod).restarts > strategy.safeguards.maxRestarts &&
    isFaltering(pod, strategy.safeguards, now);
  const damage = daemonSet.status?.damagedNodes?.find(
    each => each.node === node.metadata.name,
  );
  return (
    isLooping ||
    (damage !== undefined &&
      damage.revision === observed.revisionOf(pod)?.number &&
      lossesOn(node, damage.resources).some(l => !parseQuantity(l.offers)))
  );
}
