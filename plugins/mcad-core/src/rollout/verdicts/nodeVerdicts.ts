import {
  formatDuration,
  isNodeTrouble,
  parseDuration,
  parseQuantity,
  toTimestamp,
} from '../../kube';
import type { CanaryEvidence, VerdictRules } from '../api/waveSchemas';
import { ROUNDING } from '../canary/judgeCanary';
import { isSettled, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isUntouched, problemsOf, type Baseline } from './baselines';
import type { Ruling } from './findings';

type Suspect = NonNullable<CanaryEvidence['suspects']>[number];

/** For each verdict. The one that has been in trouble longest decides. */
const MOST_SUSPECTS = 10;

/** The canary's nodes and the rest, with what is on record about them. */
export interface NodeFacts {
  slots: readonly Slot[];
  others: readonly Slot[];
  baselines: ReadonlyMap<string, Baseline>;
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
}

function suspectsOf(
  verdict: string,
  troubles: Pick<Suspect, 'node' | 'trouble'>[],
  { suspects, now }: NodeFacts,
): Suspect[] {
  const dated = troubles.map(({ node, trouble }) => {
    const known = suspects.find(s => s.verdict === verdict && s.node === node);
    return { verdict, node, trouble, since: known?.since ?? toTimestamp(now) };
  });
  return orderBy(dated, s => [s.since, s.node]).slice(0, MOST_SUSPECTS);
}

function afterGrace(first: Suspect, grace: number, now: number) {
  const deadline = Date.parse(first.since) + ROUNDING + grace;
  const message = `Node ${first.node} ${first.trouble}`;
  return now >= deadline
    ? ({ state: 'Tripped', message } as const)
    : ({
        state: 'Waiting',
        message: `${message}, and has ${formatDuration(grace)} to recover`,
        deadline,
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
export function judgeNodeHealth(
  rule: NonNullable<VerdictRules['nodeHealth']>,
  facts: NodeFacts,
): NodeRuling {
  const name = 'nodeHealth';
  const about = { name, reason: 'NodeUnhealthy', action: rule.action };
  const updated = facts.slots.filter(slot => !isUntouched(slot));
  const gained = updated.flatMap(({ node }) => {
    const before = facts.baselines.get(node.metadata.name)?.problems ?? [];
    const known = [...before, ...(rule.ignoreConditions ?? [])];
    return problemsOf(node)
      .filter(type => !known.includes(type))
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
  const suspects = suspectsOf(name, troubles, facts);
  const [first] = suspects;
  if (first) {
    const grace = parseDuration(rule.grace) ?? 0;
    return { ...about, suspects, ...afterGrace(first, grace, facts.now) };
  }
  if (shared.length) {
    const message = `Nodes with and without the update have trouble with ${shared.sort()[0]}`;
    return { ...about, suspects, state: 'Waiting', message };
  }
  const message = 'No updated node has new trouble';
  return { ...about, suspects, state: 'Passing', message };
}

function lossOn({ node }: Slot, { baselines }: NodeFacts) {
  const { name } = node.metadata;
  const offered = (resource: string) =>
    node.status?.allocatable?.[resource] ?? '0';
  const [lost] = Object.entries(baselines.get(name)?.resources ?? {})
    .filter(
      ([resource, before]) =>
        (parseQuantity(offered(resource)) ?? 0n) <
        (parseQuantity(before) ?? 0n),
    )
    .sort();
  if (!lost) return [];
  const [resource, before] = lost;
  const trouble = `offers ${offered(resource)} ${resource}, and offered ${before} before its update`;
  return [{ node: name, trouble }];
}

/**
 * Trips when a node under a ready pod keeps offering less than before. A loss takes time to show,
 * so no wave passes before one grace has.
 */
export function judgeResources(
  rule: NonNullable<VerdictRules['resources']>,
  facts: NodeFacts,
): NodeRuling {
  const { slots, since, now } = facts;
  const name = 'resources';
  const grace = parseDuration(rule.grace) ?? 0;
  const losses = slots.filter(isSettled).flatMap(slot => lossOn(slot, facts));
  const suspects = suspectsOf(name, losses, facts);
  const about = {
    name,
    reason: 'ResourcesLost',
    action: rule.action,
    suspects,
  };
  const [first] = suspects;
  if (first) return { ...about, ...afterGrace(first, grace, now) };
  const deadline = since ? Date.parse(since) + grace : Infinity;
  if (now < deadline) {
    const message = `Watching what the nodes offer for ${formatDuration(grace)}`;
    return { ...about, state: 'Waiting', message, deadline };
  }
  const message = 'Every updated node offers what it did before';
  return { ...about, state: 'Passing', message };
}
