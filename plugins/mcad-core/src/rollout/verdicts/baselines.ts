// Nodes are mostly alike, so each kind of baseline is stored once, with digests of its nodes' names.
import { isNodeTrouble, parseQuantity, type Node } from '../../kube';
import type { CanaryEvidence } from '../api/waveSchemas';
import type { Observed } from '../fleet/observe';
import { runsTemplate, type Slot } from '../fleet/surveyFleet';
import { groupBy, orderBy } from '../ordering';
import { digestOf, splitDigests } from './digests';

type Stored = CanaryEvidence['baselines'];
/** What a node offered, and what was wrong with it, before its update. */
export type Baseline = Omit<NonNullable<Stored>[number], 'nodes'>;

const MOST_KINDS = 200;

const isExtended = (name: string) =>
  name.includes('/') && !/(^|\.)kubernetes\.io\//.test(name);

/** The types of a node's conditions that tell of trouble. */
export function problemsOf({ status }: Node): string[] {
  const troubles = status?.conditions?.filter(isNodeTrouble) ?? [];
  return troubles.map(({ type }) => type).sort();
}

function baselineOf(node: Node): Baseline {
  const resources = Object.entries(node.status?.allocatable ?? {})
    .filter(([name, amount]) => isExtended(name) && parseQuantity(amount))
    .map(([name, amount]) => [name, String(amount)])
    .sort();
  return {
    resources: Object.fromEntries(resources),
    problems: problemsOf(node),
  };
}

function unpack(stored: Stored): Map<string, Baseline> {
  return new Map(
    stored?.flatMap(({ nodes, ...baseline }) =>
      splitDigests(nodes).map(digest => [digest, baseline] as const),
    ),
  );
}

/** The commonest kinds, in the form for a status. */
export function packBaselines(byNode: Map<string, Baseline>): Stored {
  const kinds = groupBy([...byNode], ([, { resources, problems }]) =>
    JSON.stringify([Object.entries(resources).sort(), problems]),
  );
  return orderBy([...kinds], ([key, members]) => [-members.length, key])
    .slice(0, MOST_KINDS)
    .map(([, members]) => ({
      resources: members[0]?.[1].resources ?? {},
      problems: members[0]?.[1].problems ?? [],
      nodes: members
        .map(([name]) => digestOf(name))
        .sort()
        .join(''),
    }));
}

/** Whether the canary has yet to lay a hand on a node. */
export function isUntouched({ pod, content, replicaSet }: Slot): boolean {
  return Boolean(
    pod && content === 'outdated' && !runsTemplate(pod, replicaSet),
  );
}

/**
 * A baseline follows its node until the old pod is taken down, and so is stored with the record of
 * that. A fix or a retry inherits the baseline of the canary that it replaces, whose damage it is to undo.
 */
export function noteBaselines(
  { replicaSets, revisionOf }: Observed,
  slots: readonly Slot[],
  stored: Stored,
): Map<string, Baseline> {
  const own = unpack(stored);
  const earlier = new Map(
    replicaSets.map(each => [
      each.metadata.name,
      unpack(each.status?.evidence?.baselines),
    ]),
  );
  const inherited = ({ pod }: Slot, digest: string) => {
    const revision = pod && revisionOf(pod);
    if (!revision || revision.wasActive) return undefined;
    return earlier.get(revision.replicaSet)?.get(digest);
  };
  return new Map(
    slots.map(slot => {
      const { name } = slot.node.metadata;
      const digest = digestOf(name);
      const known = isUntouched(slot)
        ? inherited(slot, digest)
        : (own.get(digest) ?? inherited(slot, digest));
      return [name, known ?? baselineOf(slot.node)];
    }),
  );
}
