import { controllerOf, matchesSelector, type Node, type Pod } from '../../kube';
import { assignRevision, mayStartOn } from '../fleet/assignRevision';
import { nodeReadiness, sicknessOf } from '../fleet/nodeState';
import { vacatedAt, type Observed } from '../fleet/observe';
import { budgetFor, type Roles } from '../fleet/slots';
import { surveyFleet } from '../fleet/surveyFleet';
import { groupBy, orderBy } from '../ordering';
import { isSameOverride } from '../pods/overrides';
import { isServing, isUnschedulable, restartsOf } from '../pods/podState';
import { digestOf, runsTemplate } from '../revisions/replicaSets';
import { resolveCount, waveCount, type CanaryStrategy } from '../strategy';
import { offersDevices } from '../verdicts/baselines';
import { storedEndedPods } from './endedPods';

type CanaryRoles = Roles & Required<Pick<Roles, 'canary'>>;

type CanaryCandidate = ReturnType<typeof findEligible>[number];

/** Which wave is to be filled. A plan also names the nodes that will have been updated by then. */
interface WaveToFill {
  number: number;
  updated?: ReadonlySet<string>;
}

/** Names how a node's resources change, if they do. */
function changeOn({ overridesOn }: Observed, roles: CanaryRoles, node: Node) {
  const { active, canary } = roles;
  const before = overridesOn(canary.replicaSet, node, active?.spec.overrides);
  const after = overridesOn(canary.replicaSet, node);
  return isSameOverride(before, after)
    ? undefined
    : `${before.hash} ${after.hash}`;
}

/**
 * A node that went down under the canary stays a canary node, and so blocks the promotion. To move
 * on would let an agent that kills nodes walk through the fleet.
 */
function findEligible(
  observed: Observed,
  roles: CanaryRoles,
  wave: WaveToFill,
) {
  const { isLeaving, status, strategy } = observed;
  const { replicaSet, revision, nodes } = roles.canary;
  const ended = storedEndedPods(roles.canary);
  const fitting = new Set(
    observed.pods.filter(p => p.spec.nodeName).map(p => controllerOf(p)?.uid),
  );
  const fitsElsewhere = (pod: Pod) =>
    isUnschedulable(pod) && fitting.has(controllerOf(pod)?.uid);
  const damaged = status.damagedNodes?.filter(({ resources }) => resources);
  const lostDevices = new Set(damaged?.map(({ node }) => node));
  return observed.nodes.flatMap(node => {
    const { name } = node.metadata;
    const pods = observed.podsOn(node);
    const wasChosen = nodes.has(name);
    const runsCanary =
      vacatedAt(replicaSet, node) !== undefined ||
      pods.some(pod => runsTemplate(pod, replicaSet)) ||
      ended.some(each => each.node === name);
    const isEligible =
      wasChosen && runsCanary
        ? assignRevision(observed, roles, node)?.replicaSet === replicaSet
        : nodeReadiness(node) === 'True' &&
          mayStartOn(observed, replicaSet, node);
    if (!isEligible) return [];
    const staying = pods.filter(pod => !isLeaving(pod));
    const serving = staying.some(isServing);
    const sickness = sicknessOf(node);
    return {
      node,
      name,
      wasChosen,
      /** It was chosen, and has the canary's pod or has given up its own for it. */
      isUpdated: wasChosen && (runsCanary || Boolean(wave.updated?.has(name))),
      serving,
      /** It has a pod that is not ready, in a surge beside one that is. That costs no budget to replace. */
      broken: serving ? !staying.every(isServing) : pods.length > 0,
      /** A canary would fail for the node's own reasons. */
      unfit: sickness !== undefined || pods.some(fitsElsewhere),
      /** It was sick before the canary began, so it gives that up for a node that is well. */
      wasSick: sickness !== undefined && sickness.since < revision.startedAt,
      restarts: pods.reduce((sum, pod) => sum + restartsOf(pod), 0),
      /** It offers devices, or did until an update took them. No other node can show their loss. */
      hasDevices: lostDevices.has(name) || offersDevices(node),
      /** With `OnDelete`, its pod is gone or going, so it alone can take a canary now. */
      isEmpty: strategy.onDelete && staying.length === 0,
      change: changeOn(observed, roles, node),
    };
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

/** The nodes to draw from, how many of them are wanted, and those of earlier waves that stay. */
function poolOf(
  eligible: CanaryCandidate[],
  strategy: CanaryStrategy,
  number: number,
) {
  const wave = strategy.waves?.[number - 1];
  const isInPool = ({ node: { metadata } }: CanaryCandidate) =>
    matchesSelector(metadata.labels, strategy.nodeSelector) &&
    matchesSelector(metadata.labels, wave?.nodeSelector);
  const pool = eligible.filter(isInPool);
  const { replicas } = wave ?? strategy;
  const total = (wave ? pool : eligible).length;
  const count = resolveCount(replicas, total);
  const share =
    typeof replicas === 'number' ? count : Math.max(1, Math.min(count, total));
  if (number === 1) return { pool, share, kept: [] };
  const updated = pool.filter(each => each.isUpdated);
  const kept = eligible.filter(each => each.wasChosen && !isInPool(each));
  return { pool, share: Math.max(share, updated.length), kept };
}

/** The candidates, those with the best claim to a canary first, and dealt out round the groups of `spreadKeys`. */
function rank(
  observed: Observed,
  candidates: CanaryCandidate[],
  spreadKeys: string[],
  isSpent: boolean,
) {
  const claim = (each: CanaryCandidate) => [
    !each.isUpdated || each.wasSick,
    each.unfit,
    !each.isUpdated,
    !each.isEmpty,
    !(each.wasChosen && !each.serving),
    !(isSpent && each.broken),
    !each.wasChosen,
  ];
  const preferred = orderBy(candidates, each => [
    ...claim(each),
    each.node.spec?.unschedulable === true,
    each.broken,
    observed.busyOn(each.name)?.until ?? 0,
    !each.hasDevices,
    each.restarts,
    each.name,
  ]);
  const groups = groupBy(preferred, ({ node }) =>
    spreadKeys.map(key => node.metadata.labels?.[key] ?? '').join('$'),
  );
  const turns = new Map(
    [...groups.values()].flatMap(group =>
      group.map((each, turn) => [each, turn]),
    ),
  );
  return orderBy(preferred, each => [...claim(each), turns.get(each) ?? 0]);
}

/**
 * Checks the canary's nodes again and fills their number. `roles` holds the nodes so far, which
 * stay while they can. There may be fewer nodes than are wanted.
 */
export function chooseCanaryNodes(
  observed: Observed,
  strategy: CanaryStrategy,
  roles: CanaryRoles,
  wave: WaveToFill,
) {
  const { active, canary } = roles;
  const isResize = active && digestOf(active) === digestOf(canary.replicaSet);
  const eligible = findEligible(observed, roles, wave).filter(
    ({ change }) => change || !isResize,
  );
  const { pool, share, kept } = poolOf(eligible, strategy, wave.number);
  const isSpent = isBudgetSpentElsewhere(observed, roles);
  const ranked = rank(observed, pool, strategy.spreadKeys, isSpent);
  // A change that no node of the pool has is tried elsewhere, but a new template not before its last wave.
  const mayStray = isResize || wave.number >= waveCount(strategy);
  const changed = mayStray ? eligible.filter(({ change }) => change) : [];
  const strays = rank(observed, changed, strategy.spreadKeys, isSpent);
  // One node says nothing about the resources of another, so each change gets a canary of its own.
  const byChange = groupBy(share ? [...ranked, ...strays] : [], c => c.change);
  const samples = [...byChange.values()].flatMap(group => group.slice(0, 1));
  const inPool = samples.filter(each => pool.includes(each));
  const drawn = [...new Set([...inPool, ...ranked])].slice(0, share);
  const nodes = [...new Set([...drawn, ...samples, ...kept])].map(c => c.name);
  const missing = isResize
    ? Number(share > 0 && nodes.length === 0)
    : share - drawn.length;
  return { nodes: nodes.sort(), wanted: nodes.length + missing };
}
