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
import { runsTemplate, type Slot } from '../fleet/surveyFleet';
import { groupBy, orderBy } from '../ordering';
import { digestOf, splitDigests } from './digests';

type Stored = CanaryEvidence['baselines'];
/** What a node offered, and what was wrong with it, before its update. */
export type Baseline = Omit<NonNullable<Stored>[number], 'nodes'>;

/** @limit Kinds of node whose health and resources a canary is judged by. Nodes of rarer kinds are not judged. */
const MOST_KINDS = 200;
/** Among a baseline's problems: the pod that was replaced did not work either. */
export const AGENT_DOWN = 'AgentDown';

const digestOfNode = memoizeByObject(({ metadata }: Node) =>
  digestOf(metadata.name),
);

/** The types of a node's conditions that tell of trouble. */
export function problemsOf({ status }: Node): string[] {
  const troubles = status?.conditions?.filter(isNodeTrouble) ?? [];
  return troubles.map(({ type }) => type).sort();
}

/** The extended resources, such as GPUs, of which a node offers any. */
const devicesOf = memoizeByObject(({ status }: Node): Baseline['resources'] =>
  Object.fromEntries(
    Object.entries(status?.allocatable ?? {})
      .filter(
        ([name, amount]) => isExtendedResource(name) && parseQuantity(amount),
      )
      .map(([name, amount]) => [name, String(amount)])
      .sort(),
  ),
);

/** Whether a node has any that it could lose. */
export function offersDevices(node: Node): boolean {
  return Object.keys(devicesOf(node)).length > 0;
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
    .map(([resource, offered]) => {
      const offers = String(node.status?.allocatable?.[resource] ?? '0');
      return { resource, offered, offers };
    })
    .filter(({ resource, offered, offers }) =>
      [offered, expected(resource) ?? offered].every(
        least =>
          (parseQuantity(offers) ?? 0n) <
          (parseQuantity(least) ?? parseQuantity(offered) ?? 0n),
      ),
    )
    .sort((a, b) => (a.resource < b.resource ? -1 : 1));
}

/** With `OnDelete` a person takes the pod down, and the devices may be seen to go before it does. */
function baselineOf(
  { strategy, daemonSet, now }: Observed,
  slot: Slot,
  stored?: Baseline,
): Baseline {
  const { node, pod } = slot;
  const keepsVanished =
    strategy.onDelete &&
    !daemonSet.status?.damagedNodes?.some(
      each => each.resources && each.node === node.metadata.name,
    );
  const isDown =
    isUntouched(slot) && pod && isFaltering(pod, strategy.safeguards, now);
  return {
    resources: { ...(keepsVanished && stored?.resources), ...devicesOf(node) },
    problems: [...problemsOf(node), ...(isDown ? [AGENT_DOWN] : [])],
  };
}

/** Looks a node's baseline up. */
export function readBaselines(stored: Stored) {
  const byDigest = new Map(
    stored?.flatMap(({ nodes, ...baseline }) =>
      splitDigests(nodes).map(digest => [digest, baseline] as const),
    ),
  );
  return (node: Node): Baseline | undefined =>
    byDigest.size ? byDigest.get(digestOfNode(node)) : undefined;
}

/** The commonest kinds, in the form for a status. */
export function packBaselines(byNode: ReadonlyMap<Node, Baseline>): Stored {
  if (byNode.size === 0) return undefined;
  const kinds = groupBy([...byNode], ([, { resources, problems }]) =>
    JSON.stringify([Object.entries(resources).sort(), problems]),
  );
  return orderBy([...kinds], ([key, members]) => [-members.length, key])
    .slice(0, MOST_KINDS)
    .map(([, members]) => ({
      resources: members[0]?.[1].resources ?? {},
      problems: members[0]?.[1].problems ?? [],
      nodes: members
        .map(([node]) => digestOfNode(node))
        .sort()
        .join(''),
    }));
}

/** Whether its revision has yet to lay a hand on a node. */
export function isUntouched({ pod, content, replicaSet }: Slot): boolean {
  return Boolean(
    pod && content === 'outdated' && !runsTemplate(pod, replicaSet),
  );
}

/**
 * A baseline follows its node until the old pod is taken down, and so is stored with the record of
 * that. A canary is also held to what an earlier revision took away: a fix has to undo the damage
 * of the canary that it replaces, and a loss that outlasted a roll-back is not the new normal.
 */
export function noteCanaryBaselines(
  observed: Observed,
  slots: readonly Slot[],
  stored: Stored,
): Map<Node, Baseline> {
  const { daemonSet, replicaSets, revisionOf } = observed;
  const own = readBaselines(stored);
  const earlier = new Map(
    replicaSets.map(each => [
      each.metadata.name,
      readBaselines(each.status?.evidence?.baselines),
    ]),
  );
  const inherited = ({ pod, node }: Slot) => {
    const revision = pod && revisionOf(pod);
    if (!revision || revision.wasActive) return undefined;
    return earlier.get(revision.replicaSet)?.(node);
  };
  const owed = new Map(
    daemonSet.status?.damagedNodes?.map(each => [each.node, each.resources]),
  );
  return new Map(
    slots.map(slot => {
      const { name } = slot.node.metadata;
      const known = isUntouched(slot) ? undefined : own(slot.node);
      const { resources, problems } =
        known ?? inherited(slot) ?? baselineOf(observed, slot, own(slot.node));
      return [
        slot.node,
        { problems, resources: { ...resources, ...owed.get(name) } },
      ];
    }),
  );
}

/** A failed canary answers only for the nodes that it reached. */
export function baselinesOfReached(
  slots: readonly Slot[],
  stored: Stored,
): Stored {
  const own = readBaselines(stored);
  return packBaselines(
    new Map(
      slots.flatMap(slot => {
        const baseline = !isUntouched(slot) && own(slot.node);
        return baseline ? [[slot.node, baseline] as const] : [];
      }),
    ),
  );
}

/**
 * After promotion, only the nodes whose pods the revision replaces have one. It is the node as it
 * is, so that the damage of a bad version never stops the way back from it.
 */
export function noteUpdateBaselines(
  observed: Observed,
  slots: readonly Slot[],
  stored: Stored,
): Map<Node, Baseline> {
  const own = readBaselines(stored);
  return new Map(
    slots.flatMap(slot => {
      const baseline = isUntouched(slot)
        ? baselineOf(observed, slot, own(slot.node))
        : own(slot.node);
      return baseline ? [[slot.node, baseline] as const] : [];
    }),
  );
}
