// Which of a revision's nodes are kept free of new work, and since when.
import { isNodeDown } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { isSettled, nodeNames, type Slot } from '../fleet/slots';
import { groupBy, orderBy } from '../ordering';
import type { PodTask } from '../replicaSet/task';

/** @limit Nodes that one roll-out holds. */
export const MOST_HELD = 500;

/** Its old agent is on the way out, and the new one is not ready yet. */
function isChanging(task: PodTask, slot: Slot): boolean {
  const { content, pod, node } = slot;
  return (
    ['leaving', 'empty', 'current'].includes(content) &&
    slot.canStart &&
    !isSettled(slot) &&
    !isNodeDown(node) &&
    !(pod && task.isHeld(pod))
  );
}

/** Nodes that were held together stay together, also when the limit is lowered. */
function keptOf(busy: string[], stored: Map<string, number>, limit: number) {
  const kept: string[] = [];
  for (const names of groupBy(busy, n => stored.get(n)?.toString()).values()) {
    if (kept.length < limit) kept.push(...names);
  }
  return kept;
}

/**
 * Chooses among the nodes that are `waiting` with a serving agent. A hold lasts until its node is
 * updated. Idle nodes pass busy ones, as far as the budget goes. A job's nodes are held all at once,
 * or the queue would fill the others when it ends.
 */
export function chooseHeld(
  { busyOn, now }: Observed,
  task: PodTask,
  waiting: string[],
  limit: number,
): Map<string, number> {
  const { held: before = [] } = task.replicaSet.status?.busyNodes ?? {};
  const stored = new Map(before.map(e => [e.node, Date.parse(e.since)]));
  const changing = task.slots.filter(
    s => stored.has(s.name) && isChanging(task, s),
  );
  const inTurn = orderBy(waiting, name => [stored.get(name) ?? Infinity]);
  const idle = inTurn
    .filter(name => !busyOn(name))
    .filter((name, place) => stored.has(name) || place < task.budget);
  const busy = inTurn.filter(busyOn);
  const sure = [
    ...nodeNames(changing),
    ...idle,
    ...keptOf(busy, stored, limit),
  ];
  const held = new Map(sure.map(name => [name, stored.get(name) ?? now]));
  const jobsOn = (name: string) => busyOn(name)?.wrappers ?? [];
  for (const first of busy) {
    if (held.size >= limit) break;
    if (held.has(first)) continue;
    const jobs = new Set(jobsOn(first));
    const fellows = busy.filter(name => jobsOn(name).some(j => jobs.has(j)));
    for (const name of [first, ...fellows])
      held.set(name, held.get(name) ?? now);
  }
  // The other jobs on those nodes bring only the nodes that they have to themselves, or there would be no end to it.
  const since = new Map(
    [...held].flatMap(([name, time]) => jobsOn(name).map(job => [job, time])),
  );
  for (const name of busy.filter(each => !held.has(each))) {
    const times = jobsOn(name).map(job => since.get(job) ?? Infinity);
    const latest = Math.max(...times);
    if (Number.isFinite(latest)) held.set(name, latest);
  }
  return new Map(orderBy([...held].slice(0, MOST_HELD), ([name]) => [name]));
}
