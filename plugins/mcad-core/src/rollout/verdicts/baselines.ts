// Nodes are mostly alike, so each kind of baseline is stored once, with digests of its nodes' names.
import {
  isExtendedResource,
  isNodeTrouble,
  memoizeByObject,
  parseQuantity,
  type Node,
} from '../../kube';
import { EXPECTED_RESOURCES } from '../api/names';
import type { CanaryEvidence } from '../api/waveSchemas';
import { isFaltering } from '../canary/podSymptoms';
import type { Observed } from '../fleet/observe';
import type { Slot } from '../fleet/slots';
import { groupBy, orderBy, unlessEmpty } from '../ordering';
import { shortDigest, splitDigests } from '../revisions/naming';
import { replicaSetNamed, runsTemplate } from '../revisions/replicaSets';

type StoredBaselines = CanaryEvidence['baselines'];
/** What a node offered, and what was wrong with it, before its update. */
export type Baseline = Omit<NonNullable<StoredBaselines>[number], 'nodes'>;

/** @limit Kinds of node whose health and resources a canary is judged by. Nodes of rarer kinds are not judged. */
const MOST_KINDS = 200;
/** Among a baseline's problems: the pod that was replaced did not work either. */
export const AGENT_DOWN = 'AgentDown';

const digestOfNode = memoizeByObject(({ metadata }: Node) =>
  shortDigest(metadata.name),
);

/** The baseline of a node as it is now. */
const presentBaseline = memoizeByObject((node: Node): Baseline => {
  const devices = Object.entries(node.status?.allocatable ?? {})
    .filter(
      ([name, amount]) => isExtendedResource(name) && parseQuantity(amount),
    )
    .map(([name, amount]) => [name, String(amount)]);
  const troubles = node.status?.conditions?.filter(isNodeTrouble) ?? [];
  return {
    resources: Object.fromEntries(devices.sort()),
    problems: troubles.map(({ type }) => type).sort(),
  };
});

/** The types of a node's conditions that tell of trouble. */
export const problemsOf = (node: Node) => presentBaseline(node).problems;

/** Whether a node has extended resources, such as GPUs, that it could lose. */
export function offersDevices(node: Node): boolean {
  return Object.keys(presentBaseline(node).resources).length > 0;
}

/** Those of the resources of which a node offers less than before, and less than an admin expects of it. */
export function lossesOn(node: Node, before: Baseline['resources'] = {}) {
  const annotation = node.metadata.annotations?.[EXPECTED_RESOURCES] ?? '';
  const expected = (resource: string) =>
    annotation
      .split(',')
      .map(entry => entry.split('=').map(part => part.trim()))
      .find(([name]) => name === resource)?.[1];
  return Object.entries(before)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([resource, offered]) => {
      const offers = String(node.status?.allocatable?.[resource] ?? '0');
      const [is = 0n, was = 0n] = [offers, offered].map(parseQuantity);
      const least = parseQuantity(expected(resource) ?? offered) ?? was;
      return is < was && is < least ? { resource, offered, offers } : [];
    });
}

/** `offers 7 nvidia.com/gpu, and offered 8`. */
export function describeLoss(loss: ReturnType<typeof lossesOn>[number]) {
  return `offers ${loss.offers} ${loss.resource}, and offered ${loss.offered}`;
}

/** With `OnDelete` a person takes the pod down, and the devices may be seen to go before it does. */
function baselineOf(
  { strategy, status, now }: Observed,
  slot: Slot,
  stored?: Baseline,
): Baseline {
  const { node, name, pod } = slot;
  const present = presentBaseline(node);
  const keepsVanished =
    strategy.onDelete &&
    !status.damagedNodes?.some(each => each.resources && each.node === name);
  const isDown =
    isUntouched(slot) && pod && isFaltering(pod, strategy.safeguards, now);
  if (!keepsVanished && !isDown) return present;
  return {
    resources: {
      ...(keepsVanished && stored?.resources),
      ...present.resources,
    },
    problems: [...present.problems, ...(isDown ? [AGENT_DOWN] : [])],
  };
}

const kindOf = memoizeByObject(({ resources, problems }: Baseline) =>
  JSON.stringify([Object.entries(resources).sort(), problems]),
);

/** The commonest kinds, in the form for a status. */
export function packBaselines(
  byNode: ReadonlyMap<Node, Baseline>,
): StoredBaselines {
  const kinds = groupBy(byNode, ([, baseline]) => kindOf(baseline));
  const commonest = orderBy([...kinds], ([key, { length }]) => [-length, key]);
  const packed = commonest.slice(0, MOST_KINDS).map(([, members]) => {
    const { resources = {}, problems = [] } = members[0]?.[1] ?? {};
    const digests = members.map(([node]) => digestOfNode(node));
    return { resources, problems, nodes: digests.sort().join('') };
  });
  return unlessEmpty(packed);
}

/** Whether its revision has yet to lay a hand on a node. */
export function isUntouched({ pod, content, replicaSet }: Slot): boolean {
  return Boolean(
    pod && content === 'outdated' && !runsTemplate(pod, replicaSet),
  );
}

const unpack = memoizeByObject((stored: NonNullable<StoredBaselines>) => {
  const byDigest = new Map<string, Baseline>();
  for (const { nodes, ...baseline } of stored) {
    for (const digest of splitDigests(nodes)) byDigest.set(digest, baseline);
  }
  return byDigest;
});

/** A node's baseline, if it is on record. */
export function storedBaseline(stored: StoredBaselines, node: Node) {
  return stored && unpack(stored).get(digestOfNode(node));
}

/** The baselines of those nodes that have one. */
function baselinesOf(
  slots: readonly Slot[],
  find: (slot: Slot) => Baseline | undefined,
) {
  const baselines = new Map<Node, Baseline>();
  for (const slot of slots) {
    const baseline = find(slot);
    if (baseline) baselines.set(slot.node, baseline);
  }
  return baselines;
}

/**
 * A baseline follows its node until the old pod is taken down, and so is stored with the record of
 * that. A canary is also held to what an earlier revision took away: a fix has to undo the damage
 * of the canary that it replaces, and a loss that outlasted a roll-back is not the new normal.
 */
export function noteCanaryBaselines(
  observed: Observed,
  slots: readonly Slot[],
  stored: StoredBaselines,
) {
  const { status, replicaSets, revisionOf } = observed;
  const inherited = ({ pod, node }: Slot) => {
    const revision = pod && revisionOf(pod);
    if (!revision || revision.wasActive) return undefined;
    const maker = replicaSetNamed(replicaSets, revision.replicaSet);
    return storedBaseline(maker?.status?.evidence?.baselines, node);
  };
  const owed = new Map(status.damagedNodes?.map(e => [e.node, e.resources]));
  return baselinesOf(slots, slot => {
    const own = storedBaseline(stored, slot.node);
    const known = isUntouched(slot) ? undefined : own;
    const { resources, problems } =
      known ?? inherited(slot) ?? baselineOf(observed, slot, own);
    return { problems, resources: { ...resources, ...owed.get(slot.name) } };
  });
}

/** A failed canary answers only for the nodes that it reached. */
export function ofReached(slots: readonly Slot[], evidence: CanaryEvidence) {
  const reached = slots.filter(slot => !isUntouched(slot));
  const own = baselinesOf(reached, s =>
    storedBaseline(evidence.baselines, s.node),
  );
  return { ...evidence, baselines: packBaselines(own) };
}

/**
 * After promotion, only the nodes whose pods the revision replaces have one. It is the node as it
 * is, so that the damage of a bad version never stops the way back from it.
 */
export function noteUpdateBaselines(
  observed: Observed,
  slots: readonly Slot[],
  stored: StoredBaselines,
) {
  return baselinesOf(slots, slot => {
    const own = storedBaseline(stored, slot.node);
    return isUntouched(slot) ? baselineOf(observed, slot, own) : own;
  });
}
