import { controllerOf, matchesSelector, type Node } from '../../kube';
import {
  assignRevision,
  mayStartOn,
  type Roles,
} from '../fleet/assignRevision';
import { budgetFor } from '../fleet/budget';
import { nodeReadiness, sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { runsTemplate, surveyFleet } from '../fleet/surveyFleet';
import { groupBy, orderBy } from '../ordering';
import { isSameOverride } from '../pods/overrides';
import { isServing, isUnschedulable, restartsOf } from '../pods/podState';
import { resolveCount, type CanaryStrategy } from '../strategy';
import { offersDevices } from '../verdicts/baselines';

type CanaryRoles = Roles & Required<Pick<Roles, 'canary'>>;

interface Candidate {
  node: Node;
  wasChosen: boolean;
  /** It has the canary's pod, or has given up its own for it. */
  runsCanary: boolean;
  serving: boolean;
  /** It has a pod that is not ready, in a surge beside one that is. That costs no budget to replace. */
  broken: boolean;
  /** It is sick, or lacks room for a pod that fits elsewhere, so a canary would fail for the node's reasons. */
  unfit: boolean;
  /** It was sick before the canary began, so it gives that up for a node that is well. */
  wasSick: boolean;
  restarts: number;
  /** It offers devices, or did until an update took them. No other node can show their loss. */
  hasDevices: boolean;
  /** With `OnDelete`, its pod is gone or going, so it alone can take a canary now. */
  vacant: boolean;
  /** Names how its resources change, if they do. */
  change?: string;
}

function changeOn(
  observed: Observed,
  { active, canary }: CanaryRoles,
  node: Node,
) {
  const { replicaSet } = canary;
  const before = observed.overridesOn(replicaSet, node, active?.spec.overrides);
  const after = observed.overridesOn(replicaSet, node);
  return isSameOverride(before, after)
    ? undefined
    : `${before.hash} ${after.hash}`;
}

/**
 * A node that went down under the canary stays a canary node, and so blocks the promotion. To move
 * on would let an agent that kills nodes walk through the fleet.
 */
function findEligible(observed: Observed, roles: CanaryRoles): Candidate[] {
  const { replicaSet, revision, nodes } = roles.canary;
  const { canaryRevision, endedPods = [] } = replicaSet.status ?? {};
  const ended = canaryRevision === revision.number ? endedPods : [];
  const fitting = new Set(
    observed.pods.filter(p => p.spec.nodeName).map(p => controllerOf(p)?.uid),
  );
  const robbed = new Set(
    observed.daemonSet.status?.damagedNodes
      ?.filter(({ resources }) => resources)
      .map(({ node }) => node),
  );
  return observed.nodes.flatMap(node => {
    const { name } = node.metadata;
    const pods = observed.podsByNode.get(name) ?? [];
    const wasChosen = nodes.has(name);
    const runsCanary =
      observed.vacatedAt(replicaSet, node) !== undefined ||
      pods.some(pod => runsTemplate(pod, replicaSet)) ||
      ended.some(each => each.node === name);
    const isEligible =
      wasChosen && runsCanary
        ? assignRevision(observed, roles, node)?.replicaSet === replicaSet
        : nodeReadiness(node) === 'True' &&
          mayStartOn(observed, replicaSet, node);
    if (!isEligible) return [];
    const serving = pods.some(p => isServing(p) && !observed.isLeaving(p));
    const restarts = pods.reduce((sum, pod) => sum + restartsOf(pod), 0);
    const broken = serving
      ? pods.some(p => !isServing(p) && !observed.isLeaving(p))
      : pods.length > 0;
    const sickness = sicknessOf(node);
    const wasSick =
      sickness !== undefined && sickness.since < revision.startedAt;
    const unfit =
      sickness !== undefined ||
      pods.some(
        pod => isUnschedulable(pod) && fitting.has(controllerOf(pod)?.uid),
      );
    const vacant =
      observed.strategy.onDelete && pods.every(p => observed.isLeaving(p));
    const change = changeOn(observed, roles, node);
    const state = { serving, broken, unfit, wasSick, restarts, vacant, change };
    const hasDevices = robbed.has(name) || offersDevices(node);
    return [{ node, wasChosen, runsCanary, hasDevices, ...state }];
  });
}

/** Whether the other nodes use up the budget, so that no serving pod could give way to a canary. */
function isBudgetSpentElsewhere(observed: Observed, roles: CanaryRoles) {
  const { replicaSet } = roles.canary;
  const { slots } = surveyFleet(observed, roles);
  const budget = budgetFor(replicaSet, slots, observed.strategy);
  const elsewhere = budget.unavailable.filter(s => s.replicaSet !== replicaSet);
  return elsewhere.length >= budget.limit;
}

/** Each candidate's turn within its group. Sorting by it deals the canaries out round the groups. */
function turnsOf(candidates: Candidate[], spreadKeys: string[]) {
  const dealt = new Map<string, number>();
  const turns = new Map<Candidate, number>();
  for (const candidate of candidates) {
    const { labels } = candidate.node.metadata;
    const group = spreadKeys.map(key => labels?.[key] ?? '').join('$');
    const turn = dealt.get(group) ?? 0;
    dealt.set(group, turn + 1);
    turns.set(candidate, turn);
  }
  return turns;
}

/** Which wave is to be filled. A plan also names the nodes that will have been updated by then. */
interface Step {
  number: number;
  updated?: ReadonlySet<string>;
}

/** The nodes to draw from, how many of them are wanted, and those of earlier waves that stay. */
function poolOf(eligible: Candidate[], strategy: CanaryStrategy, step: Step) {
  const wave = strategy.waves?.[step.number - 1];
  const isInPool = ({ node: { metadata } }: Candidate) =>
    matchesSelector(metadata.labels, strategy.nodeSelector) &&
    matchesSelector(metadata.labels, wave?.nodeSelector);
  const pool = eligible.filter(isInPool);
  const { replicas } = wave ?? strategy;
  const total = (wave ? pool : eligible).length;
  const count = resolveCount(replicas, total);
  const share =
    typeof replicas === 'number' ? count : Math.max(1, Math.min(count, total));
  if (step.number === 1) return { pool, share, kept: [] };
  const updated = pool.filter(each => each.wasChosen && each.runsCanary);
  const kept = eligible.filter(each => each.wasChosen && !isInPool(each));
  return { pool, share: Math.max(share, updated.length), kept };
}

/** The candidates, those with the best claim to a canary first. */
function rank(
  observed: Observed,
  candidates: Candidate[],
  { spreadKeys, isSpent }: { spreadKeys: string[]; isSpent: boolean },
): Candidate[] {
  const claim = (each: Candidate) => [
    !(each.wasChosen && each.runsCanary) || each.wasSick,
    each.unfit,
    !(each.wasChosen && each.runsCanary),
    !each.vacant,
    !(each.wasChosen && !each.serving),
    !(isSpent && each.broken),
    !each.wasChosen,
  ];
  const preferred = orderBy(candidates, each => [
    ...claim(each),
    each.node.spec?.unschedulable === true,
    each.broken,
    observed.busyOn(each.node.metadata.name)?.until ?? 0,
    !each.hasDevices,
    each.restarts,
    each.node.metadata.name,
  ]);
  const turns = turnsOf(preferred, spreadKeys);
  return orderBy(preferred, c => [...claim(c), turns.get(c) ?? 0]);
}

/** One node says nothing about the resources of another, so each change gets a canary of its own. */
function oneForEachChange(ranked: Candidate[]): Candidate[] {
  const groups = groupBy(ranked, ({ change }) => change);
  return [...groups.values()].flatMap(group => group.slice(0, 1));
}

/**
 * Checks the canary's nodes again and fills their number. `roles` holds the nodes so far, which
 * stay while they can. There may be fewer nodes than are wanted.
 */
export function chooseCanaryNodes(
  observed: Observed,
  strategy: CanaryStrategy,
  roles: CanaryRoles,
  step: Step = { number: 1 },
): { nodes: string[]; wanted: number } {
  const { active, canary } = roles;
  const isSameTemplate =
    active &&
    observed.digestOf(active) === observed.digestOf(canary.replicaSet);
  const eligible = findEligible(observed, roles).filter(
    ({ change }) => change || !isSameTemplate,
  );
  for (const each of eligible) {
    if (step.updated?.has(each.node.metadata.name)) each.runsCanary = true;
  }
  const { pool, share, kept } = poolOf(eligible, strategy, step);
  const isSpent = isBudgetSpentElsewhere(observed, roles);
  const order = { spreadKeys: strategy.spreadKeys, isSpent };
  const ranked = rank(observed, pool, order);
  // A change that no node of the pool has is tried elsewhere, but a new template not before its last wave.
  const mayStray =
    isSameTemplate || step.number >= (strategy.waves?.length ?? 1);
  const strays = mayStray ? eligible.filter(({ change }) => change) : [];
  const samples = share
    ? oneForEachChange([...ranked, ...rank(observed, strays, order)])
    : [];
  const inPool = samples.filter(each => pool.includes(each));
  const drawn = [...new Set([...inPool, ...ranked])].slice(0, share);
  const nodes = [...new Set([...drawn, ...samples, ...kept])];
  const missing = isSameTemplate
    ? Number(share > 0 && nodes.length === 0)
    : share - drawn.length;
  return {
    nodes: nodes.map(({ node }) => node.metadata.name).sort(),
    wanted: nodes.length + missing,
  };
}
