import {
  formatDuration,
  isNodeTrouble,
  parseDuration,
  toTimestamp,
  type Node,
} from '../../kube';
import type { CanaryEvidence } from '../api/waveSchemas';
import { isSettled, type Slot } from '../fleet/slots';
import { groupBy, orderBy } from '../ordering';
import { nextDeadline, ROUNDING } from '../snapshot';
import {
  describeLoss,
  isUntouched,
  lossesOn,
  problemsOf,
  type Baseline,
} from './baselines';
import type { VerdictResult } from './findings';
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

/** What a verdict says, and the nodes that it is about. */
export interface NodeVerdictResult extends VerdictResult {
  suspects: Suspect[];
  /** The suspects whose grace is over. */
  overdue: Suspect[];
  /** The trouble of each node that has one, however many they are. */
  troubled: ReadonlyMap<string, string>;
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

/** What a verdict on nodes says while none is in trouble. */
type AllClear = Pick<VerdictResult, 'state' | 'message' | 'deadline'>;

/** Dates each node's trouble. The oldest decides: it holds the wave, and trips the verdict once its grace is over. */
function ruleOn(
  about: Pick<VerdictResult, 'name' | 'reason' | 'action'> & { grace: string },
  troubles: Pick<Suspect, 'node' | 'trouble'>[],
  allClear: AllClear,
  { suspects: stored, now }: NodeFacts,
): NodeVerdictResult {
  const { name: verdict, reason, action } = about;
  const grace = parseDuration(about.grace) ?? 0;
  const dated = troubles.map(({ node, trouble }) => {
    const known = stored.find(s => s.verdict === verdict && s.node === node);
    return { verdict, node, trouble, since: known?.since ?? toTimestamp(now) };
  });
  const suspects = orderBy(dated, s => [s.since, s.node]).slice(
    0,
    MOST_SUSPECTS,
  );
  const overdueAt = ({ since }: Suspect) =>
    Date.parse(since) + ROUNDING + grace;
  const overdue = suspects.filter(each => now >= overdueAt(each));
  const troubled = new Map(troubles.map(each => [each.node, each.trouble]));
  const deadline = nextDeadline(now, suspects.map(overdueAt));
  const found = {
    name: verdict,
    reason,
    action,
    suspects,
    overdue,
    troubled,
    deadline,
  };
  const [first] = suspects;
  if (!first) return { ...found, ...allClear };
  const message = `Node ${first.node} ${first.trouble}`;
  const patiently = `${message}, and has ${formatDuration(grace)} to recover`;
  return overdue.length
    ? { ...found, state: 'Tripped', message }
    : { ...found, state: 'Waiting', message: patiently };
}

/** Trips when an updated node keeps a trouble that it did not have before, and that the rest are spared. */
function judgeNodeHealth(
  rule: NonNullable<Verdicts['nodeHealth']>,
  facts: NodeFacts,
) {
  const { ignoreConditions = [], only } = rule;
  const updated = facts.slots.filter(
    slot =>
      !isUntouched(slot) &&
      !slot.node.spec?.taints?.some(({ key }) => key === SCALING_DOWN),
  );
  const gained = updated.flatMap(({ node, name }) =>
    problemsOf(node)
      .filter(
        type => (only ?? type) === type && !ignoreConditions.includes(type),
      )
      .filter(type => !facts.baselines.get(node)?.problems.includes(type))
      .map(type => ({ node: name, type })),
  );
  const shared = [...groupBy(gained, ({ type }) => type)]
    .filter(([type, { length }]) =>
      isWidespread(type, length / updated.length, facts),
    )
    .map(([type]) => type);
  const troubles = gained
    .filter(({ type }) => !shared.includes(type))
    .map(({ node, type }) => ({
      node,
      trouble: `${/(Ready|Healthy)$/.test(type) ? 'is not' : 'has'} ${type} since its update`,
    }));
  const everywhere = `Nodes with and without the update have trouble with ${shared.sort()[0]}`;
  const allClear: AllClear = shared.length
    ? { state: 'Waiting', message: everywhere }
    : { state: 'Passing', message: 'No updated node has new trouble' };
  const about = { ...rule, name: 'nodeHealth', reason: 'NodeUnhealthy' };
  return ruleOn(about, troubles, allClear, facts);
}

/**
 * Trips when a node under a ready pod keeps offering less than before. A loss takes time to show,
 * so one that the spec names lets no wave pass before one grace has.
 */
function judgeResources(
  rule: NonNullable<Verdicts['resources']>,
  facts: NodeFacts,
) {
  const { slots, baselines, since, now } = facts;
  const troubles = slots.filter(isSettled).flatMap(({ node, name }) => {
    const [loss] = lossesOn(node, baselines.get(node)?.resources);
    const trouble = loss && `${describeLoss(loss)} before its update`;
    return trouble ? { node: name, trouble } : [];
  });
  const grace = parseDuration(rule.grace) ?? 0;
  const deadline = since ? Date.parse(since) + grace : Infinity;
  const watching = `Watching what the nodes offer for ${formatDuration(grace)}`;
  const whole = 'Every updated node offers what it did before';
  const allClear: AllClear =
    rule.holdsWave && now < deadline
      ? { state: 'Waiting', message: watching, deadline }
      : { state: 'Passing', message: whole };
  const about = { ...rule, name: 'resources', reason: 'ResourcesLost' };
  return ruleOn(about, troubles, allClear, facts);
}

/** The verdicts on nodes that are in force. */
export function judgeNodes(
  rules: Verdicts,
  facts: NodeFacts,
): NodeVerdictResult[] {
  return [
    ...(rules.nodeHealth ? [judgeNodeHealth(rules.nodeHealth, facts)] : []),
    ...(rules.resources ? [judgeResources(rules.resources, facts)] : []),
  ];
}
