// The part of a quota tree that concerns someone who may not see every namespace.
import type { AppWrapper } from '../appwrapper/api';
import { standingOf } from '../appwrapper/lifecycle/standing';
import { readWrapper } from '../appwrapper/model';
import type { QueueEntry } from './wrapper/wrapperView';
import { TREE_LABEL, type QuotaSubtree } from '../quota/api';
import { pathTo, type QuotaTreeView } from './quotaView';

/** What ties a person to nodes of a tree. */
export interface Stake {
  maySee(namespace: string): boolean;
  /** Those of the namespaces that they may see. */
  wrappers: readonly AppWrapper[];
  /** By UID. */
  places: ReadonlyMap<string, QueueEntry>;
  subtrees: readonly QuotaSubtree[];
}

const PROBLEM =
  'This tree has a problem. An admin finds the cause with kubectl mcad quota.';

/** Only the controller's status shows that an object counts. Any other could bind what it likes. */
function boundLeaves(tree: string, { subtrees, maySee }: Stake): string[] {
  return subtrees
    .filter(({ metadata }) => metadata.labels?.[TREE_LABEL] === tree)
    .flatMap(({ spec, status }) =>
      (spec?.children ?? []).filter(
        ({ name, namespaces = [] }) =>
          namespaces.some(maySee) &&
          status?.children?.some(each => each.name === name),
      ),
    )
    .map(({ name }) => name);
}

/** The node that each wrapper is charged to, waits for, or last used. */
function claimsOn(tree: string, { wrappers, places }: Stake) {
  return wrappers.flatMap(object => {
    const wrapper = readWrapper(object);
    const { uid, record, suspended } = wrapper;
    const { waiting } = record;
    const inTheWay = waiting?.tree === tree ? waiting.quota : undefined;
    const node = (places.get(uid)?.quota ?? record.quota)?.[tree] ?? inTheWay;
    const standing = standingOf(wrapper);
    const waits = standing === 'waits' && !suspended;
    return typeof node === 'string'
      ? { node, admitted: standing === 'holds', waits }
      : [];
  });
}

/**
 * A person's leaves and the limits above them, counting only their wrappers. The use of a
 * limit that they share stays, since it is what they wait for.
 */
export function shareOfTree(tree: QuotaTreeView, stake: Stake): QuotaTreeView {
  const claims = Map.groupBy(claimsOn(tree.name, stake), ({ node }) => node);
  const bound = boundLeaves(tree.name, stake);
  const counts = new Map<string, { admitted: number; waiting: number }>();
  for (const { name, depth, bound: isBound } of tree.nodes) {
    const own = claims.get(name) ?? [];
    const admitted = own.filter(each => each.admitted).length;
    const waiting = own.filter(each => each.waits).length;
    // A leaf that they once used may since have been bound to others.
    const isUsed = isBound ? admitted + waiting > 0 : own.length > 0;
    if (!isUsed && depth > 0 && !bound.includes(name)) continue;
    for (const above of pathTo(tree, name).nodes) {
      const sum = counts.get(above.name) ?? { admitted: 0, waiting: 0 };
      sum.admitted += admitted;
      sum.waiting += waiting;
      counts.set(above.name, sum);
    }
  }
  return {
    name: tree.name,
    nodes: tree.nodes
      .filter(({ name }) => counts.has(name))
      .map(node => ({ ...node, ...counts.get(node.name) })),
    problems: tree.problems.length ? [PROBLEM] : [],
    partial: true,
  };
}
