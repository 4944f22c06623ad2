// Which of a revision's nodes are held, and on which a serving agent may be replaced now.
import type { Wrapper } from '../../appwrapper/model';
import { toTimestamp } from '../../kube';
import { isNodeDown } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { isSettled, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isServing } from '../pods/podState';
import type { Task } from '../replicaSet/planRevision';
import { resolveCount } from '../strategy';
import type { BusyStrategy } from './busyStrategy';
import type { BusyStatus } from './schemas';

/** For the scheduler to see a taint. */
const SETTLE_MS = 2000;
/** A binding may wait for a volume or a gang. A pod that no scheduler serves must not block for ever. */
const LONGEST_BINDING_MS = 120_000;
const MOST_LISTED = 20;
/** Keeps the status small. */
const MOST_HELD = 500;

/** What waiting for jobs means to one revision in one pass. */
export interface BusyGate<Due> {
  /** Those of the due slots that need not wait, in their order. */
  open: Due[];
  status?: BusyStatus;
  requeue: Wrapper[];
  deadlines: number[];
}

const nameOf = ({ node }: Slot) => node.metadata.name;

/** A broken agent, or a failed canary's, does the jobs no good. */
const isWorthKeeping = (observed: Observed, { pod }: Slot) =>
  pod !== undefined && isServing(pod) && !observed.hasFailed(pod);

/** Its old agent is on the way out, and the new one is not ready yet. */
function isChanging(task: Task, slot: Slot): boolean {
  const { content, pod, node } = slot;
  return (
    ['leaving', 'empty', 'current'].includes(content) &&
    slot.canStart &&
    !isSettled(slot) &&
    !isNodeDown(node) &&
    !(pod && task.isHeld(pod))
  );
}

/** A hold lasts until its node is updated. Idle nodes pass busy ones, as far as the budget has room. */
function chooseHeld(
  observed: Observed,
  task: Task,
  { waiting, limit }: { waiting: Slot[]; limit: number },
): Map<string, number> {
  const { busyOn, now } = observed;
  const stored = new Map(
    task.replicaSet.status?.busyNodes?.held.map(({ node, since }) => [
      node,
      Date.parse(since),
    ]),
  );
  const changing = task.slots
    .filter(slot => stored.has(nameOf(slot)) && isChanging(task, slot))
    .map(nameOf);
  const inTurn = orderBy(waiting.map(nameOf), n => [stored.get(n) ?? Infinity]);
  const idle = inTurn
    .filter(name => !busyOn(name))
    .filter((name, place) => stored.has(name) || place < task.room);
  const free = limit - changing.length - idle.length;
  const busy = inTurn
    .filter(name => busyOn(name))
    .filter((name, place) => place < (stored.has(name) ? limit : free));
  return new Map(
    [...changing, ...idle, ...busy]
      .slice(0, MOST_HELD)
      .sort()
      .map(name => [name, stored.get(name) ?? now]),
  );
}

function statusOf(
  { busyOn }: Observed,
  waiting: Slot[],
  held: Map<string, number>,
): BusyStatus | undefined {
  const names = waiting.map(nameOf).filter(name => busyOn(name));
  if (names.length + held.size === 0) return undefined;
  return {
    count: names.length,
    waitingFor: orderBy(names, name => [!held.has(name)])
      .slice(0, MOST_LISTED)
      .map(node => {
        const { pods = [], until = Infinity } = busyOn(node) ?? {};
        const end = until < Infinity ? toTimestamp(until) : undefined;
        return { node, pods: pods.length, until: end };
      }),
    held: [...held].map(([node, since]) => ({
      node,
      since: new Date(since).toISOString(),
    })),
  };
}

/** When no pod can still arrive that was given the node before its taint. While one can, when to look again. */
function sealTime({ unplacedSince, now }: Observed, taintedAt: number) {
  const settledAt = taintedAt + SETTLE_MS;
  const mayArrive =
    settledAt <= now &&
    unplacedSince().some(
      created => created <= settledAt && now < created + LONGEST_BINDING_MS,
    );
  return mayArrive ? now + SETTLE_MS : settledAt;
}

/** When a node's agent may go, and whose jobs must be requeued from then on. */
function turnOf(
  observed: Observed,
  { holds, maxWait, requeues }: BusyStrategy,
  { name, since }: { name: string; since: number },
) {
  const busy = observed.busyOn(name);
  const taintedAt = observed.taintSeenAt(name) ?? Infinity;
  const sealedAt = holds ? sealTime(observed, Math.max(since, taintedAt)) : 0;
  return {
    at: busy ? Math.max(sealedAt, since + maxWait) : sealedAt,
    inTheWay: (requeues && busy?.wrappers) || [],
  };
}

/** Applies `policy: Wait` to the slots that are due, which come with those that are free soonest first. */
export function gateBusyNodes<Due extends Slot>(
  observed: Observed,
  task: Task,
  due: Due[],
): BusyGate<Due> {
  const { strategy, daemonSet, now } = observed;
  const { busyNodes } = strategy;
  const nothing = { requeue: [], deadlines: [] };
  if (!busyNodes?.waits) return { ...nothing, open: due };
  const waiting = due.filter(slot => isWorthKeeping(observed, slot));
  const open = due.filter(slot => !isWorthKeeping(observed, slot));
  if (busyNodes.holds && !observed.isPrivileged) return { ...nothing, open };
  const stored = task.replicaSet.status;
  // An edit of the spec must not let new jobs in for the moment until it is judged.
  if (daemonSet.status?.observedGeneration !== daemonSet.metadata.generation) {
    return { ...nothing, open, status: stored?.busyNodes };
  }
  const limit = resolveCount(busyNodes.maxHeld, task.slots.length);
  const held = busyNodes.holds
    ? chooseHeld(observed, task, { waiting, limit })
    : new Map<string, number>();
  const unheldSince = busyNodes.holds
    ? Infinity
    : Date.parse(stored?.updatingSince ?? '') || now;
  const turns = waiting.map(slot => {
    const name = nameOf(slot);
    const since = held.get(name) ?? unheldSince;
    return { slot, ...turnOf(observed, busyNodes, { name, since }) };
  });
  const come = turns.filter(({ at }) => at <= now);
  return {
    open: [...open, ...come.flatMap(t => (t.inTheWay.length ? [] : t.slot))],
    status: statusOf(observed, waiting, held),
    // No job is stopped for a node that the budget could not take yet.
    requeue: come.slice(0, task.room).flatMap(({ inTheWay }) => inTheWay),
    deadlines: turns.map(({ at }) => at),
  };
}
