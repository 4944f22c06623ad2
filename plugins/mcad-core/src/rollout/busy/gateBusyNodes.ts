// Which of a revision's nodes are held, and on which a serving agent may be replaced now.
import type { Wrapper } from '../../appwrapper/model';
import { toTimestamp } from '../../kube';
import type { BusyStatus } from '../api/busySchemas';
import { isNodeDown } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { isSettled, type Slot } from '../fleet/surveyFleet';
import { orderBy } from '../ordering';
import { isServing } from '../pods/podState';
import type { Task } from '../replicaSet/planRevision';
import { resolveCount, type BusyStrategy } from '../strategy';
import { chooseHeld, MOST_HELD } from './chooseHeld';
import { requeuedSoFar, wasRequeued } from './requeueRequests';

/** For the scheduler to see a taint. */
const SETTLE_MS = 2000;
/** A binding may wait for a volume or a gang. A pod that no scheduler serves must not block for ever. */
const LONGEST_BINDING_MS = 120_000;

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

function holdsOf(
  observed: Observed,
  task: Task,
  { waiting, limit }: { waiting: string[]; limit: number },
) {
  const stored = new Map(
    task.replicaSet.status?.busyNodes?.held.map(({ node, since }) => [
      node,
      Date.parse(since),
    ]),
  );
  const changing = task.slots
    .filter(slot => stored.has(nameOf(slot)) && isChanging(task, slot))
    .map(nameOf);
  const { busyOn, now } = observed;
  return chooseHeld(
    { stored, changing, waiting, busyOn, limit, room: task.room },
    now,
  );
}

/** One node's wait. */
interface Turn {
  name: string;
  /** When its agent may go, or its jobs are requeued. */
  at: number;
  /** When `maxWait` runs out. */
  deadline: number;
  afterMaxWait?: 'Proceed' | 'Requeue' | 'Wait';
  inTheWay: Wrapper[];
}

const timeOrNone = (time: number) =>
  time < Infinity ? new Date(time).toISOString() : undefined;

function statusOf(
  { busyOn }: Observed,
  turns: Turn[],
  held: Map<string, number>,
): BusyStatus | undefined {
  const busy = turns.filter(({ name }) => busyOn(name));
  if (busy.length + held.size === 0) return undefined;
  return {
    count: busy.length,
    waitingFor: orderBy(busy, ({ name }) => [!held.has(name)])
      .slice(0, MOST_HELD)
      .map(({ name, deadline, afterMaxWait }) => {
        const { pods = [], until = Infinity } = busyOn(name) ?? {};
        return {
          node: name,
          pods: pods.length,
          until: until < Infinity ? toTimestamp(until) : undefined,
          deadline: timeOrNone(deadline),
          afterMaxWait,
        };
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

function turnOf(
  observed: Observed,
  { holds, maxWait, requeues }: BusyStrategy,
  { name, since, isSpared }: { name: string; since: number; isSpared: boolean },
): Turn {
  const busy = observed.busyOn(name);
  const taintedAt = observed.taintSeenAt(name) ?? Infinity;
  const sealedAt = holds ? sealTime(observed, Math.max(since, taintedAt)) : 0;
  const inTheWay = (requeues && busy?.wrappers) || [];
  if (isSpared)
    return {
      name,
      inTheWay,
      at: Infinity,
      deadline: Infinity,
      afterMaxWait: 'Wait',
    };
  const deadline = since + maxWait;
  const effect = inTheWay.length ? 'Requeue' : 'Proceed';
  return {
    name,
    inTheWay,
    at: busy ? Math.max(sealedAt, deadline) : sealedAt,
    deadline,
    afterMaxWait: maxWait < Infinity ? effect : undefined,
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
  const isBack = wasRequeued(requeuedSoFar(observed, task));
  const isSpared = (name: string) =>
    Boolean(busyNodes.requeues && observed.busyOn(name)?.wrappers.some(isBack));
  const inTurn = orderBy(waiting.map(nameOf), name => [isSpared(name)]);
  const held = busyNodes.holds
    ? holdsOf(observed, task, { waiting: inTurn, limit })
    : new Map<string, number>();
  const unheldSince = busyNodes.holds
    ? Infinity
    : Date.parse(stored?.updatingSince ?? '') || now;
  const turns = waiting.map(slot => {
    const name = nameOf(slot);
    const since = held.get(name) ?? unheldSince;
    const wait = { name, since, isSpared: isSpared(name) };
    return { slot, ...turnOf(observed, busyNodes, wait) };
  });
  const come = turns.filter(({ at }) => at <= now);
  return {
    open: [...open, ...come.flatMap(t => (t.inTheWay.length ? [] : t.slot))],
    status: statusOf(observed, turns, held),
    // No job is stopped for a node that the budget could not take yet.
    requeue: come.slice(0, task.room).flatMap(({ inTheWay }) => inTheWay),
    deadlines: turns.map(({ at }) => at),
  };
}
