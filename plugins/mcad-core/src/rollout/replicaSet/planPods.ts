import type { Wrapper } from '../../appwrapper/model';
import type { Pod } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';
import { requeuedSoFar, withRequeued } from '../busy/requeueRequests';
import { waitForJobs } from '../busy/waitForJobs';
import { nodeReadiness, sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { awaitsUpdate, nodeNames, type Slot } from '../fleet/slots';
import { orderBy } from '../ordering';
import { isNativePod, isServing, nodeNameOf } from '../pods/podState';
import { runsTemplate } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import { isBroken } from '../verdicts/damage';
import { backoffEnds, currentPeriod, extendBackoffs } from './pace';
import {
  dryRunFor,
  dryRunOf,
  isBackingOff,
  writeSubject,
  type PodDryRun,
} from './refusals';
import type { FilledSlot, PodsContext, PodTask } from './task';
import { mayReplace, surgesOn } from './updateStrategy';
import { MOST_VACATED } from './vacated';

/** A reconcile stays short, and the next one removes more. */
const MOST_REMOVALS = 250;

/** What one revision does to pods now, and what it must remember of that. */
export interface PodChanges {
  create: Slot[];
  remove: Pod[];
  /** The slots whose pods make way for successors: they are removed, or in a surge get one beside them. */
  replace: FilledSlot[];
  /** The dry runs that further deletes wait for. */
  awaited: PodDryRun[];
  /** The wrappers that have been waited for long enough. */
  requeue: Wrapper[];
  status?: Partial<RevisionStatus>;
  deadline?: number;
}

/** The plan that touches no pod. */
export const NO_PLAN: PodChanges = {
  create: [],
  remove: [],
  replace: [],
  awaited: [],
  requeue: [],
};

/** A pod on a node that does not answer could not end, and may well be running. */
function isReplaceable(slot: Slot): slot is FilledSlot {
  const isDue = slot.content === 'outdated' || slot.content === 'ended';
  return isDue && slot.canStart && nodeReadiness(slot.node) !== 'Unknown';
}

function wasRefused(observed: Observed, { replicaSet, name }: Slot): boolean {
  return observed.refusalOf(writeSubject(replicaSet, name)) !== undefined;
}

/** An update lasts from the first outdated pod until every node that it reached is well. */
function updatingSince({ replicaSet, slots }: PodTask, now: number) {
  const stored = replicaSet.status?.updatingSince;
  if (slots.some(awaitsUpdate)) return stored ?? new Date(now).toISOString();
  const isWell = slots.every(s => s.health !== 'down' && s.health !== 'lost');
  return isWell ? undefined : stored;
}

function findReplacements(observed: Observed, task: PodTask) {
  const { now, refusalOf, isAccepted } = observed;
  const { backoffs, vacated = [] } = task.replicaSet.status ?? {};
  const ends = backoffEnds(backoffs);
  const retryAt = ({ name }: Slot) => ends.get(name) ?? now;
  // A pod that has ended, or is of a failed canary, is no loss even if no successor comes.
  const proofFor = (slot: FilledSlot) =>
    slot.content === 'ended' || observed.hasFailed(slot.pod)
      ? []
      : [dryRunFor(observed, slot)].filter(e => !isAccepted(e.subject));
  const mayGo = (slot: FilledSlot) =>
    (slot.content === 'ended'
      ? now >= retryAt(slot)
      : !task.isHeld(slot.pod)) &&
    !isBackingOff(observed, task.replicaSet, slot.name) &&
    !proofFor(slot).some(({ subject }) => refusalOf(subject));
  const replaceable = task.slots
    .filter(isReplaceable)
    .filter(slot => mayReplace(observed, slot));
  // Broken pods go first, since replacing one costs no budget.
  const inTurn = orderBy(replaceable.filter(mayGo), slot => [
    !isBroken(observed, slot),
    wasRefused(observed, slot),
    sicknessOf(slot.node) !== undefined,
    observed.busyOn(slot.name)?.until ?? 0,
    slot.name,
  ]);
  const { due, ...busy } = waitForJobs(observed, task, inTurn);
  const broken = due.filter(slot => isBroken(observed, slot));
  // One that is broken and yet ready is not in the budget's count until it is taken down.
  const uncounted = broken.filter(({ pod }) => isServing(pod)).length;
  const budget = Math.max(0, task.budget - uncounted);
  const count = broken.length + Math.min(budget, MOST_VACATED - vacated.length);
  // One more, so that a refused template is known while the budget is spent.
  const next = new Set([...due.slice(0, count + 1), ...inTurn.slice(0, 1)]);
  return {
    affordable: due.slice(0, count).filter(s => proofFor(s).length === 0),
    awaited: [...next].flatMap(proofFor),
    busy,
    waitingForBudget: (due.length > broken.length && budget === 0) || undefined,
    retries: replaceable.filter(s => s.content === 'ended').map(retryAt),
  };
}

/** A template that can make no pod must not clear the nodes that it gives up, either. */
function findSurplus(observed: Observed, task: PodTask) {
  const { isAccepted, hasFailed } = observed;
  const { replicaSet, slots, surplus = [] } = task;
  const due = surplus.filter(
    pod => !isBackingOff(observed, replicaSet, nodeNameOf(pod)),
  );
  const expendable = due.filter(
    p => runsTemplate(p, replicaSet) || hasFailed(p),
  );
  const proof = dryRunOf(replicaSet);
  const isProven = (slot: Slot) =>
    slot.content === 'current' || isAccepted(dryRunFor(observed, slot).subject);
  const mayGo =
    expendable.length === due.length ||
    isAccepted(proof.subject) ||
    slots.some(isProven);
  return { pods: mayGo ? due : expendable, awaited: mayGo ? [] : [proof] };
}

function findEmpty(context: PodsContext, { replicaSet, slots }: PodTask) {
  const empty = slots.filter(
    slot =>
      slot.content === 'empty' &&
      slot.canStart &&
      !context.undecided.has(slot.name) &&
      !isBackingOff(context, replicaSet, slot.name) &&
      !context.refusalOf(dryRunFor(context, slot).subject),
  );
  return orderBy(empty, ({ health, name }) => [health === 'excused', name]);
}

/**
 * Serves empty nodes first, then replaces pods within the budget, and last tries nodes whose pod was
 * refused. A pod is deleted only if its successor passed a dry run and fits in the allowance.
 */
export function planPods(context: PodsContext, task: PodTask): PodChanges {
  const { strategy, now } = context;
  const { allowance, backoffs } = task.replicaSet.status ?? {};
  const status = {
    allowance,
    backoffs,
    updatingSince: updatingSince(task, now),
    requeued: requeuedSoFar(context, task),
  };
  if (task.isStopped) return { ...NO_PLAN, status };

  const { limit = strategy.maxCreations, growsAt } = task.pace ?? {};
  const period = currentPeriod(allowance, strategy.period, now);
  const creations = Math.max(0, limit - period.created);
  const deletions = Math.max(0, limit - period.deleted);
  const empty = findEmpty(context, task);
  const fresh = empty.filter(slot => !wasRefused(context, slot));
  const refused = empty.filter(slot => wasRefused(context, slot));
  const promised = task.slots.filter(
    s => s.content === 'leaving' && s.health === 'down',
  );
  const spare = Math.max(0, creations - fresh.length - promised.length);

  const { affordable, awaited, waitingForBudget, retries, busy } =
    findReplacements(context, task);
  const replace = affordable.slice(0, Math.min(deletions, spare));
  const again = refused.slice(0, spare - replace.length);
  const surging = replace.filter(slot => surgesOn(context, slot));
  const vacating = replace.flatMap(s => (surgesOn(context, s) ? [] : s.pod));
  const create = [...fresh.slice(0, creations), ...surging, ...again];
  const surplus = findSurplus(context, task);
  // A DaemonSet that is still running puts its pods back, so these too are removed at the pace.
  const natives = surplus.pods.filter(isNativePod);
  const paced = [...vacating, ...natives].slice(0, deletions);
  const unpaced = surplus.pods.filter(pod => !isNativePod(pod));

  const done = create.length + paced.length;
  const isWaiting = done < empty.length + affordable.length + natives.length;
  const created = period.created + create.length;
  const used = { ...period, created, deleted: period.deleted + paced.length };
  const renewals = [Date.parse(period.since) + strategy.period, growsAt];
  const ended = nodeNames(replace.filter(({ content }) => content === 'ended'));
  return {
    create,
    remove: [...paced, ...unpaced.slice(0, MOST_REMOVALS)],
    replace,
    awaited: [...awaited, ...surplus.awaited],
    requeue: busy.requeue,
    status: {
      ...status,
      allowance: done > 0 ? used : allowance,
      backoffs: extendBackoffs(backoffs, ended, now),
      waitingForBudget,
      busyNodes: busy.status,
      requeued: withRequeued(context, status.requeued, busy.requeue),
    },
    deadline: nextDeadline(now, retries, busy.times, isWaiting ? renewals : []),
  };
}
