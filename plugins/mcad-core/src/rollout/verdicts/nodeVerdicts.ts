import {
  formatDuration,
  isNodeTrouble,
  parseDuration,
  toTimestamp,
  type Node,
} from '../../kube';
import type { CanaryEvidence } from '../api/waveSchemas';
import { ROUNDING } from '../canary/judgeCanary';
import { isSettled, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { nextDeadline } from '../snapshot';
import { isUntouched, lossesOn, problemsOf, type Baseline } from './baselines';
import type { Ruling } from './findings';
import type { Verdicts } from './safeguards';

type Suspect = NonNullable<CanaryEvidence['suspects']>[number];

/** For each verdict. The one that has been in trouble longest decides. */
export const MOST_SUSPECTS = 10;
/** cluster-autoscaler is removing the node, which is not Ready for a while on the way. */
const SCALING_DOWN = 'ToBeDeletedByClusterAutoscaler';

/** The canary's nodes and the rest, with what is on record about them. */
export interface NodeFacts {
  slots: readonly Slot[];
  others: readonly Slot[];
  baselines: ReadonlyMap<Node, Baseline>;
  suspects: readonly Suspect[];
  /** When the canary began. */
  startedAt: string;
  /** When all of the wave's pods were ready. */
  since?: string;
  now: number;
}

/** A ruling, and the nodes that it is about. */
export interface NodeRuling extends Ruling {
  suspects: Suspect[];
  /** The suspects whose grace is over. */
  guilty: Suspect[];
  /** The trouble of each node that has one, however many they are. */
  troubled: ReadonlyMap<string, string>;
}

function suspectsOf(
  verdict: string,
  troubles: Pick<Suspect, 'node' | 'trouble'>[],
  grace: number,
  { suspects, now }: NodeFacts,
) {
  const dated = troubles.map(({ node, trouble }) => {
    const known = suspects.find(s => s.verdict === verdict && s.node === node);
    return { verdict, node, trouble, since: known?.since ?? toTimestamp(now) };
  });
  const kept = orderBy(dated, s => [s.since, s.node]).slice(0, MOST_SUSPECTS);
  const overdueAt = ({ since }: Suspect) =>
    Date.parse(since) + ROUNDING + grace;
  return {
    suspects: kept,
    guilty: kept.filter(each => now >= overdueAt(each)),
    troubled: new Map(troubles.map(({ node, trouble }) => [node, trouble])),
    deadline: nextDeadline(kept.map(overdueAt), now),
  };
}

function afterGrace(first: Suspect, grace: number, isOver: boolean) {
  const message = `Node ${first.node} ${first.trouble}`;
  return isOver
    ? ({ state: 'Tripped', message } as const)
    : ({
        state: 'Waiting',
        message: `${message}, and has ${formatDuration(grace)} to recover`,
      } as const);
}

/** Whether several other nodes got the same trouble meanwhile, at half the rate or more. */
function isWidespread(type: string, rate: number, facts: NodeFacts): boolean {
  const struck = facts.others.filter(({ node }) =>
    node.status?.conditions?.some(
      each =>
        each.type === type &&
        isNodeTrouble(each) &&
        (each.lastTransitionTime ?? '') >= facts.startedAt,
    ),
  ).length;
  return struck > 1 && struck / facts.others.length >= rate / 2;
}

/** Trips when an updated node keeps a trouble that it did not have before, and that the rest are spared. */
function judgeNodeHealth(
  rule: NonNullable<Verdicts['nodeHealth']>,
  facts: NodeFacts,
): NodeRuling {
  const name = 'nodeHealth';
  const updated = facts.slots.filter(
    slot =>
      !isUntouched(slot) &&
      !slot.node.spec?.taints?.some(({ key }) => key === SCALING_DOWN),
  );
  const gained = updated.flatMap(({ node }) => {
    const before = facts.baselines.get(node)?.problems ?? [];
    const known = [...before, ...(rule.ignoreConditions ?? [])];
    return problemsOf(node)
      .filter(type => !known.includes(type) && (rule.only ?? type) === type)
      .map(type => ({ node: node.metadata.name, type }));
  });
  const shared = [...new Set(gained.map(({ type }) => type))].filter(type => {
    const count = gained.filter(each => each.type === type).length;
    return isWidespread(type, count / updated.length, facts);
  });
  const troubles = gained
    .filter(({ type }) => !shared.includes(type))
    .map(({ node, type }) => ({
      node,
      trouble: `${/(Ready|Healthy)$/.test(type) ? 'is not' : 'has'} ${type} since its update`,
    }));
  const grace = parseDuration(rule.grace) ?? 0;
  const about = {
    name,
    reason: 'NodeUnhealthy',
    action: rule.action,
    ...suspectsOf(name, troubles, grace, facts),
  };
  const [first] = about.suspects;
  if (first) {
    return { ...about, ...afterGrace(first, grace, about.guilty.length > 0) };
  }
  if (shared.length) {
    const message = `Nodes with and without the update have trouble with ${shared.sort()[0]}`;
    return { ...about, state: 'Waiting', message };
  }
  const message = 'No updated node has new trouble';
  return { ...about, state: 'Passing', message };
}

function lossOn({ node }: Slot, { baselines }: NodeFacts) {
  const { name } = node.metadata;
  const [loss] = lossesOn(node, baselines.get(node)?.resources);
  if (!loss) return [];
  const trouble = `offers ${loss.offers} ${loss.resource}, and offered ${loss.offered} before its update`;
  return [{ node: name, trouble }];
}

/**
 * Trips when a node under a ready pod keeps offering less than before. A loss takes time to show,
 * so one that the spec names lets no wave pass before one grace has.
 */
function judgeResources(
  rule: NonNullable<Verdicts['resources']>,
  facts: NodeFacts,
): NodeRuling {
  const { slots, since, now } = facts;
  const name = 'resources';
  const grace = parseDuration(rule.grace) ?? 0;
  const losses = slots.filter(isSettled).flatMap(slot => lossOn(slot, facts));
  const about = {
    name,
    reason: 'ResourcesLost',
    action: rule.action,
    ...suspectsOf(name, losses, grace, facts),
  };
  const [first] = about.suspects;
  if (first) {
    return { ...about, ...afterGrace(first, grace, about.guilty.length > 0) };
  }
  const deadline = since ? Date.parse(since) + grace : Infinity;
  if (rule.holdsWave && now < deadline) {
    const message = `Watching what the nodes offer for ${formatDuration(grace)}`;
    return { ...about, state: 'Waiting', message, deadline };
  }
  const message = 'Every updated node offers what it did before';
  return { ...about, state: 'Passing', message };
}

/** The verdicts on nodes that are in force. */
export function judgeNodes(rules: Verdicts, facts: NodeFacts): NodeRuling[] {
  return [
    ...(rules.nodeHealth ? [judgeNodeHealth(rules.nodeHealth, facts)] : []),
    ...(rules.resources ? [judgeResources(rules.resources, facts)] : []),
  ];
}
