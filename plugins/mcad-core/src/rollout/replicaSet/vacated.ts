// Without its agent a node may die before the successor exists, and then only this record blames the update.
import { toTimestamp } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';
import { reachedAt } from '../fleet/health';
import { isNodeDown, sicknessOf } from '../fleet/nodeState';
import type { Slot } from '../fleet/slots';
import { unlessEmpty } from '../ordering';
import type { PodsContext } from './task';

type Vacated = RevisionStatus['vacated'];

/** Keeps the status small. No serving pod is taken down while the record is full. */
export const MOST_VACATED = 1000;

/** The blame for a sick node must outlast the pod that it evicted. */
function vacatedSince(slot: Slot, now: number): string | undefined {
  if (isNodeDown(slot.node) || slot.health === 'excused') return undefined;
  if (slot.health === 'lost') return reachedAt(slot);
  return slot.content === 'outdated' ? toTimestamp(now) : undefined;
}

/** The record after these slots' pods are taken down. A node leaves it once it is served, gone, or up and not wanted. */
export function recordVacated(
  { nodes, fleet, now }: PodsContext,
  stored: Vacated = [],
  replaced: Slot[] = [],
): Vacated {
  if (stored.length + replaced.length === 0) return undefined;
  const waiting = new Set(nodes.filter(isNodeDown).map(n => n.metadata.name));
  for (const { node, name, health } of fleet.slots) {
    const isLetOff = health === 'excused' && sicknessOf(node);
    if (health !== 'serving' && !isLetOff) waiting.add(name);
  }
  const record = new Map(
    stored.filter(({ node }) => waiting.has(node)).map(e => [e.node, e.since]),
  );
  for (const slot of replaced) {
    const since = vacatedSince(slot, now);
    if (since) record.set(slot.name, since);
  }
  const entries = [...record].map(([node, since]) => ({ node, since }));
  return unlessEmpty(entries.slice(0, MOST_VACATED));
}
