// Without its agent a node may die before the successor exists, and then only this record blames the update.
import { toTimestamp } from '../../kube';
import type { RevisionStatus } from '../api/statusSchemas';
import { isNodeDown } from '../fleet/nodeState';
import type { Observed } from '../fleet/observe';
import type { Fleet, Slot } from '../fleet/surveyFleet';

type Vacated = RevisionStatus['vacated'];

/** Keeps the status small. No serving pod is taken down while the record is full. */
export const MOST_VACATED = 1000;

/** The record after these slots' pods are taken down. A node leaves it once it is served, gone, or up and not wanted. */
export function recordVacated(
  { nodes, now }: Observed,
  fleet: Fleet,
  stored: Vacated = [],
  replaced: Slot[] = [],
): Vacated {
  if (stored.length + replaced.length === 0) return undefined;
  const waiting = new Set(nodes.filter(isNodeDown).map(n => n.metadata.name));
  for (const { node, health } of fleet.slots) {
    if (health !== 'serving') waiting.add(node.metadata.name);
  }
  const record = new Map(
    stored.filter(({ node }) => waiting.has(node)).map(e => [e.node, e.since]),
  );
  for (const { node, content } of replaced) {
    if (content !== 'outdated' || isNodeDown(node)) continue;
    record.set(node.metadata.name, toTimestamp(now));
  }
  const entries = [...record].map(([node, since]) => ({ node, since }));
  return entries.length ? entries.slice(0, MOST_VACATED) : undefined;
}
