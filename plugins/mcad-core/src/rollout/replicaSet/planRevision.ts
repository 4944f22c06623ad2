import type { Wrapper } from '../../appwrapper/model';
import type { Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import type { RevisionStatus } from '../api/statusSchemas';
import { gateBusyNodes } from '../busy/gateBusyNodes';
import { requeuedSoFar, withRequeued } from '../busy/requeueRequests';
import { nodeReadiness, sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { nodeNames, runsTemplate, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isNativePod, isServing, nodeNameOf } from '../pods/podState';
import { nextDeadline } from '../snapshot';
import { isBroken } from '../verdicts/damage';
import { currentPeriod, type Pace } from './allowance';
import { backoffEnds, extendBackoffs } from './backoff';
import {
  isBackingOff,
  rehearsalFor,
  templateRehearsal,
  writeSubject,
  type Rehearsal,
} from './refusals';
import { mayReplace, surgesOn } from './updateStrategy';
import { MOST_VACATED } from './vacated';

/** A pass stays short, and the next one removes more. */
const MOST_REMOVALS = 250;

/** One revision's nodes, and the limits on changing them. */
export interface Task {
  replicaSet: ReplicaSet;
  slots: Slot[];
  /** Pods that have no place, for this revision to remove. */
  surplus: Pod[];
  /** Nodes to leave empty until the parent's loop has decided what they get. */
  undecided?: ReadonlySet<string>;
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
  /** The slots whose pods make way for successors: they are removed, or in a surge get one beside them. */
  replace: Slot[];
  /** The dry runs that further deletes wait for. */
  awaited: Rehearsal[];
  /** The wrappers that have been waited for long enough. */
  requeue?: Wrapper[];
  /** How much of the budget it takes. */
  spent: number;
  memory: Pick<
    RevisionStatus,
    | 'allowance'
    | 'backoffs'
    | 'updatingSince'
    | 'waitingForBudget'
    | 'busyNodes'
    | 'requeued'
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

function wasRefused(observed: Observed, { replicaSet, node }: Slot): boolean {
  const subject = writeSubject(replicaSet, node.metadata.name);
  return observed.refusalOf(subject) !== undefined;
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

function findReplacements(observed: Observed, task: Task) {
  const { now, refusalOf, isAccepted } = observed;
  const { backoffs, vacated = [] } = task.replicaSet.status ?? {};
  const ends = backoffEnds(backoffs);
  const retryAt = ({ node }: Slot) => ends.get(node.metadata.name) ?? now;
  // A pod that has ended, or is of a failed canary, is no loss even if no successor comes.
  const proofFor = (slot: Filled) =>
    slot.content === 'ended' || observed.hasFailed(slot.pod)
      ? []
      : [rehearsalFor(observed, slot)].filter(e => !isAccepted(e.subject));
  const replaceable = task.slots
    .filter(isReplaceable)
    .filter(slot => mayReplace(observed, slot));
  // Broken pods go first, since replacing one costs no budget.
  const inTurn = orderBy(
    replaceable.filter(
      slot =>
        (slot.content === 'ended'
          ? now >= retryAt(slot)
          : !task.isHeld(slot.pod)) &&
        !isBackingOff(observed, task.replicaSet, slot.node.metadata.name) &&
        !proofFor(slot).some(({ subject }) => refusalOf(subject)),
    ),
    slot => [
      !isBroken(observed, slot),
      wasRefused(observed, slot),
      sicknessOf(slot.node) !== undefined,
      observed.busyOn(slot.node.metadata.name)?.until ?? 0,
      slot.node.metadata.name,
    ],
  );
  const gate = gateBusyNodes(observed, task, inTurn);
  const due = gate.open;
  const broken = due.filter(slot => isBroken(observed, slot));
  // One that is broken and yet ready is not in the budget's count until it is taken down.
  const room = Math.max(
    0,
    task.room - broken.filter(s => isServing(s.pod)).length,
  );
  const count = broken.length + Math.min(room, MOST_VACATED - vacated.length);
  return {
    affordable: due.slice(0, count).filter(s => proofFor(s).length === 0),
    // One more, so that a refused template is known while the budget is spent.
    awaited: [
      ...new Set([...due.slice(0, count + 1), ...inTurn.slice(0, 1)]),
    ].flatMap(proofFor),
    gate,
    waitingForBudget: (due.length > broken.length && room === 0) || undefined,
    retries: replaceable.filter(s => s.content === 'ended').map(retryAt),
  };
}

/** A template that can make no pod must not clear the nodes that it gives up, either. */
function findSurplus(observed: Observed, { replicaSet, slots, surplus }: Task) {
  const due = surplus.filter(
    pod => !isBackingOff(observed, replicaSet, nodeNameOf(pod)),
  );
  const isExpendable = (pod: Pod) =>
    runsTemplate(pod, replicaSet) || observed.hasFailed(pod);
  const proof = templateRehearsal(replicaSet);
  const mayGo =
    due.every(isExpendable) ||
    observed.isAccepted(proof.subject) ||
    slots.some(
      slot =>
        slot.content === 'current' ||
        observed.isAccepted(rehearsalFor(observed, slot).subject),
    );
  return mayGo
    ? { pods: due, awaited: [] }
    : { pods: due.filter(isExpendable), awaited: [proof] };
}

function findEmpty(
  observed: Observed,
  { replicaSet, slots, undecided }: Task,
): Slot[] {
  return orderBy(
    slots.filter(
      slot =>
        slot.content === 'empty' &&
        slot.canStart &&
        !undecided?.has(slot.node.metadata.name) &&
        !isBackingOff(observed, replicaSet, slot.node.metadata.name) &&
        !observed.refusalOf(rehearsalFor(observed, slot).subject),
    ),
    ({ health, node }) => [health === 'excused', node.metadata.name],
  );
}

/**
 * Serves empty nodes first, then replaces pods within the budget, and last tries nodes whose pod was
 * refused. A pod is deleted only if its successor passed a dry run and fits in the allowance.
 */
export function planRevision(observed: Observed, task: Task): Plan {
  const { strategy, now } = observed;
  const { allowance, backoffs } = task.replicaSet.status ?? {};
  const memory = {
    allowance,
    backoffs,
    updatingSince: updatingSince(task, now),
    requeued: requeuedSoFar(observed, task),
  };
  const idle = {
    create: [],
    remove: [],
    replace: [],
    awaited: [],
    spent: 0,
    memory,
  };
  if (task.isStopped) return idle;

  const { limit, growsAt } = task.pace;
  const period = currentPeriod(allowance, strategy.period, now);
  const empty = findEmpty(observed, task);
  const fresh = empty.filter(slot => !wasRefused(observed, slot));
  const creations = Math.max(0, limit - period.created);
  const promised = task.slots.filter(
    ({ content, health }) => content === 'leaving' && health === 'down',
  ).length;

  const { affordable, awaited, waitingForBudget, retries, gate } =
    findReplacements(observed, task);
  const spare = creations - fresh.length - promised;
  const deletions = Math.max(0, limit - period.deleted);
  const replace = affordable.slice(0, Math.max(0, Math.min(deletions, spare)));
  const again = empty
    .filter(slot => wasRefused(observed, slot))
    .slice(0, Math.max(0, spare - replace.length));
  const surging = replace.filter(slot => surgesOn(observed, slot));
  const vacating = replace.filter(slot => !surgesOn(observed, slot));
  const create = [...fresh.slice(0, creations), ...surging, ...again];
  const created = period.created + create.length;
  const surplus = findSurplus(observed, task);
  // A DaemonSet that is still running puts its pods back, so these too are removed at the pace.
  const natives = surplus.pods.filter(isNativePod);
  const paced = [...vacating.map(({ pod }) => pod), ...natives].slice(
    0,
    deletions,
  );
  const unpaced = surplus.pods.filter(pod => !isNativePod(pod));

  const done = create.length + paced.length;
  const isWaiting = done < empty.length + affordable.length + natives.length;
  const used = { ...period, created, deleted: period.deleted + paced.length };
  const periodEnd = Date.parse(period.since) + strategy.period;
  const ended = nodeNames(replace.filter(({ content }) => content === 'ended'));
  return {
    create,
    remove: [...paced, ...unpaced.slice(0, MOST_REMOVALS)],
    replace,
    awaited: [...awaited, ...surplus.awaited],
    spent: replace.filter(({ pod }) => isServing(pod)).length,
    memory: {
      ...memory,
      allowance: done > 0 ? used : allowance,
      backoffs: extendBackoffs(backoffs, ended, now),
      waitingForBudget,
      busyNodes: gate.status,
      requeued: withRequeued(observed, memory.requeued, gate.requeue),
    },
    requeue: gate.requeue,
    deadline: nextDeadline(
      [
        ...retries,
        ...gate.deadlines,
        ...(isWaiting ? [periodEnd, growsAt] : []),
      ],
      now,
    ),
  };
}
