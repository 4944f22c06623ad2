import type { Pod } from '../../kube';
import type { ExtendedDaemonSetReplicaSet as ReplicaSet } from '../api/kinds';
import type { RevisionStatus } from '../api/statusSchemas';
import { nodeReadiness } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { nodeNames, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isNativePod, isServing } from '../pods/podState';
import { nextDeadline } from '../snapshot';
import { currentPeriod, type Pace } from './allowance';
import { backoffEnds, extendBackoffs } from './backoff';
import { MOST_VACATED } from './vacated';

/** A pass stays short, and the next one removes more. */
const MOST_REMOVALS = 250;

/** One revision's nodes, and the limits on changing them. */
export interface Task {
  replicaSet: ReplicaSet;
  slots: Slot[];
  /** Pods that have no place, for this revision to remove. */
  surplus: Pod[];
  pace: Pace;
  /** How many serving pods the budget lets it take down. */
  room: number;
  /** No pod may be created or deleted. */
  isStopped: boolean;
  /** Whether a pause keeps this outdated pod in its place. */
  isHeld(pod: Pod): boolean;
}

/** What one revision does in this pass, and what it must remember of that. */
export interface Plan {
  create: Slot[];
  remove: Pod[];
  /** The slots whose pods are among those removed, to make way for successors. */
  replace: Slot[];
  /** How much of the budget it takes. */
  spent: number;
  memory: Pick<
    RevisionStatus,
    'allowance' | 'backoffs' | 'updatingSince' | 'waitingForBudget'
  >;
  deadline?: number;
}

type Filled = Slot & { pod: Pod };

/** A pod on a node that does not answer could not end, and may well be running. */
function isReplaceable(slot: Slot): slot is Filled {
  return (
    ['outdated', 'ended'].includes(slot.content) &&
    slot.canStart &&
    nodeReadiness(slot.node) !== 'Unknown'
  );
}

/** Broken pods go first, since replacing one costs no budget. */
function inReplacementOrder(slots: Filled[]): Filled[] {
  return orderBy(slots, ({ pod, node }) => [
    isServing(pod),
    node.metadata.name,
  ]);
}

/** An update lasts from the first outdated pod until every node that it reached is well. */
function updatingSince({ replicaSet, slots }: Task, now: number) {
  const stored = replicaSet.status?.updatingSince;
  if (slots.some(s => s.content === 'outdated' && s.health !== 'excused')) {
    return stored ?? new Date(now).toISOString();
  }
  const isWell = slots.every(
    ({ health }) => !['down', 'lost'].includes(health),
  );
  return isWell ? undefined : stored;
}

function findReplacements(task: Task, now: number) {
  const ends = backoffEnds(task.replicaSet.status?.backoffs);
  const retryAt = ({ node }: Slot) => ends.get(node.metadata.name) ?? now;
  const replaceable = task.slots.filter(isReplaceable);
  const due = inReplacementOrder(
    replaceable.filter(slot =>
      slot.content === 'ended' ? now >= retryAt(slot) : !task.isHeld(slot.pod),
    ),
  );
  const broken = due.filter(({ pod }) => !isServing(pod)).length;
  const recorded = task.replicaSet.status?.vacated?.length ?? 0;
  const room = Math.min(task.room, MOST_VACATED - recorded);
  return {
    affordable: due.slice(0, broken + room),
    waitingForBudget: (due.length > broken && task.room === 0) || undefined,
    retries: replaceable.filter(s => s.content === 'ended').map(retryAt),
  };
}

/**
 * Serves empty nodes first, then replaces pods within the budget. A pod is deleted only if what is
 * left of the allowance can create its successor.
 */
export function planRevision(observed: Observed, task: Task): Plan {
  const { strategy, now } = observed;
  const { allowance, backoffs } = task.replicaSet.status ?? {};
  const memory = {
    allowance,
    backoffs,
    updatingSince: updatingSince(task, now),
  };
  const idle = { create: [], remove: [], replace: [], spent: 0, memory };
  if (task.isStopped) return idle;
  const retryAt = observed.retryAt(task.replicaSet);
  if (now < retryAt) return { ...idle, deadline: retryAt };

  const { limit, growsAt } = task.pace;
  const period = currentPeriod(allowance, strategy.period, now);
  const empty = orderBy(
    task.slots.filter(
      ({ content, canStart }) => content === 'empty' && canStart,
    ),
    ({ health, node }) => [health === 'excused', node.metadata.name],
  );
  const create = empty.slice(0, Math.max(0, limit - period.created));
  const created = period.created + create.length;
  const promised = task.slots.filter(
    ({ content, health }) => content === 'leaving' && health === 'down',
  ).length;

  const { affordable, waitingForBudget, retries } = findReplacements(task, now);
  const deletions = Math.max(0, limit - period.deleted);
  const replace = affordable.slice(
    0,
    Math.max(0, Math.min(deletions, limit - created - promised)),
  );
  // A DaemonSet that is still running puts its pods back, so these too are removed at the pace.
  const natives = task.surplus.filter(isNativePod);
  const paced = [...replace.map(({ pod }) => pod), ...natives].slice(
    0,
    deletions,
  );
  const unpaced = task.surplus.filter(pod => !isNativePod(pod));

  const done = create.length + paced.length;
  const isWaiting = done < empty.length + affordable.length + natives.length;
  const used = { ...period, created, deleted: period.deleted + paced.length };
  const periodEnd = Date.parse(period.since) + strategy.period;
  const ended = nodeNames(replace.filter(({ content }) => content === 'ended'));
  return {
    create,
    remove: [...paced, ...unpaced.slice(0, MOST_REMOVALS)],
    replace,
    spent: replace.filter(({ pod }) => isServing(pod)).length,
    memory: {
      ...memory,
      allowance: done > 0 ? used : allowance,
      backoffs: extendBackoffs(backoffs, ended, now),
      waitingForBudget,
    },
    deadline: nextDeadline(
      [...retries, ...(isWaiting ? [periodEnd, growsAt] : [])],
      now,
    ),
  };
}
