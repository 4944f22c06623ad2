import type { NodeMapGroup, NodeHealth } from '@mcad/common';
import type { RevisionView } from '@mcad/core';

/** A revision's place among those on the map. It picks both a shape and a colour. */
export type Generation = 'latest' | 'previous' | 'older' | 'none';

/** Nodes that have the same mark: one entry of the legend. */
export interface NodeKind {
  id: string;
  generation: Generation;
  health: NodeHealth;
  /** `Revision 3 (canary): failing`. */
  title: string;
  count: number;
}

/** One mark on the map. */
export interface MapNode {
  name: string;
  kind: NodeKind;
  /** What the title of its kind leaves out. */
  remarks: string[];
}

/** Worst first. */
const HEALTH_WORDS: Record<NodeHealth, string> = {
  Failing: 'failing',
  NodeDown: 'node down',
  Missing: 'missing',
  Starting: 'starting',
  Terminating: 'terminating',
  Ready: 'ready',
};
const severity = ({ health }: NodeMapGroup) =>
  Object.keys(HEALTH_WORDS).indexOf(health);

const collator = new Intl.Collator('en', { numeric: true });

/** The order of names in which `node-2` comes before `node-10`. */
export const byName = (a: MapNode, b: MapNode) =>
  collator.compare(a.name, b.name);

function titleOf({ revision, health }: NodeMapGroup, history: RevisionView[]) {
  if (health === 'Missing') return 'No pod';
  if (revision === undefined) {
    return health === 'NodeDown'
      ? 'Node down'
      : `Other pod: ${HEALTH_WORDS[health]}`;
  }
  const role = history.find(({ number }) => number === revision)?.role;
  return `Revision ${revision}${role ? ` (${role})` : ''}: ${HEALTH_WORDS[health]}`;
}

/**
 * The legend, and the nodes in its order: the newest revision first, and in each the worst.
 * Shapes go by age and not by role, so a canary keeps its shape when it is promoted.
 */
export function sortIntoKinds(groups: NodeMapGroup[], history: RevisionView[]) {
  const present = groups.flatMap(({ revision }) => revision ?? []);
  const [latest, previous] = [
    ...new Set([...present, history.at(-1)?.number ?? 0]),
  ].sort((a, b) => b - a);
  const generationOf = ({ revision, health }: NodeMapGroup): Generation => {
    if (health === 'Missing') return 'none';
    if (revision === undefined) return 'older';
    if (revision === latest) return 'latest';
    return revision === previous ? 'previous' : 'older';
  };
  // A node without a pod is between two revisions, and is put there.
  const age = ({ revision = 0, health }: NodeMapGroup) =>
    health === 'Missing' ? 0.5 : (latest ?? 0) - revision;

  const kinds = new Map<string, NodeKind>();
  const nodes = [...groups]
    .sort((a, b) => age(a) - age(b) || severity(a) - severity(b))
    .flatMap((group): MapNode[] => {
      const { revision, health, canary, podState } = group;
      const id = `${revision}/${health}`;
      const kind = kinds.get(id) ?? {
        id,
        generation: generationOf(group),
        health,
        title: titleOf(group, history),
        count: 0,
      };
      kinds.set(id, kind);
      kind.count += group.nodes.length;
      const remarks = [
        health !== 'Ready' && podState !== health && podState,
        canary && !kind.title.includes('canary') && 'a canary node',
      ].flatMap(remark => remark || []);
      return group.nodes.map(name => ({ name, kind, remarks })).sort(byName);
    });
  return { kinds: [...kinds.values()], nodes };
}

/** `Revision 3 (canary): failing, CrashLoopBackOff`. */
export function describeNode({ kind, remarks }: MapNode): string {
  return [kind.title, ...remarks].join(', ');
}
