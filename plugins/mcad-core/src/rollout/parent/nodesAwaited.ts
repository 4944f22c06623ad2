// Names the nodes that a roll-out waits for, each under what it lacks.
import { sicknessOf } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import { awaitsUpdate, type RolloutFleet, type Slot } from '../fleet/slots';
import { groupBy, orderBy } from '../ordering';
import { isServing, readinessChangedAt } from '../pods/podState';
import { listNames } from '../wording';

const PATIENCE = 10 * 60_000;

const isWarmingUp = ({ pod, content, health }: Slot) =>
  health === 'down' && content !== 'leaving' && pod && isServing(pod);

function lackOf(slot: Slot): string {
  if (slot.lingering) return 'an old pod is still terminating on';
  if (isWarmingUp(slot)) return 'waiting for minReadySeconds on';
  return slot.predecessor ? 'no ready new pod on' : 'no ready pod on';
}

/** Whether a node serves, and yet its update cannot begin. */
export function isObstructed({ lingering, health }: Slot): boolean {
  return lingering !== undefined && health === 'serving';
}

/** `n1, n2 (DiskPressure)`. */
export function listNodes(slots: readonly Slot[]): string {
  const names = slots.map(({ node, name }) => {
    const sickness = sicknessOf(node);
    return sickness ? `${name} (${sickness.cause})` : name;
  });
  return listNames(names);
}

/** `no ready pod on n1; waiting for minReadySeconds on n2`. */
export function describeAwaited(slots: readonly Slot[]): string {
  return orderBy([...groupBy(slots, lackOf)], ([lack]) => [lack])
    .map(([lack, group]) => `${lack} ${listNodes(group)}`)
    .join('; ');
}

/** Names the sick nodes that a canary has passed by, to follow a sentence. */
export function describeAvoided(
  fleet: RolloutFleet,
  chosen: readonly Slot[],
): string {
  const sick = fleet.slots.filter(
    s => sicknessOf(s.node) && !chosen.includes(s),
  );
  return sick.length ? `; avoiding ${listNodes(sick)}` : '';
}

/** When a node will have kept the roll-out waiting too long. */
export function overdueAt(slot: Slot): number {
  const { vacatedAt } = slot;
  const pod = slot.lingering ?? slot.pod;
  if (isWarmingUp(slot)) return Infinity;
  if (!pod) return vacatedAt ? Date.parse(vacatedAt) + PATIENCE : Infinity;
  const since = pod.metadata.deletionTimestamp ?? readinessChangedAt(pod);
  return Date.parse(since) + PATIENCE;
}

/** With `OnDelete`, the nodes that keep an outdated pod until a person deletes it. */
export function awaitingDeletion(
  { strategy, hasFailed }: Observed,
  slots: readonly Slot[],
): Slot[] {
  if (!strategy.onDelete) return [];
  return slots.filter(s => awaitsUpdate(s) && !(s.pod && hasFailed(s.pod)));
}
