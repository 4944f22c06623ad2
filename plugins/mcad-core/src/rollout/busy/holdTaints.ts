// Taints follow from the stored statuses alone, so one that no roll-out wants is removed, whoever left it.
import { keyOf, sameJson, type Node, type Taint } from '../../kube';
import { HOLD_TAINT, holdTaint } from '../../placement';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { RECONCILE_ERROR } from '../api/names';
import { causeOf } from '../conditions';
import { orderBy } from '../ordering';
import { replicaSetsOf } from '../revisions/replicaSets';

/** The statuses of a halted roll-out's replica sets stand still. */
export function mayHold({
  metadata,
  spec,
  status,
}: ExtendedDaemonSet): boolean {
  const error = causeOf(status?.conditions, RECONCILE_ERROR);
  return (
    spec?.strategy?.busyNodes?.policy === 'Wait' &&
    !metadata.deletionTimestamp &&
    (!error || error.reason === 'PodRefused')
  );
}

/** The roll-out that each held node is tainted for. Several share one taint, which names the first. */
export function wantedHolds(
  daemonSets: readonly ExtendedDaemonSet[],
  replicaSets: readonly ReplicaSet[],
  privilegedNamespaces: readonly string[],
): Map<string, string> {
  const holders = daemonSets.filter(
    each =>
      privilegedNamespaces.includes(each.metadata.namespace ?? '') &&
      mayHold(each),
  );
  return new Map(
    orderBy(holders, each => [keyOf(each)])
      .reverse()
      .flatMap(daemonSet =>
        replicaSetsOf(daemonSet, replicaSets)
          .flatMap(({ status }) => status?.busyNodes?.held ?? [])
          .map(({ node }) => [node, keyOf(daemonSet)] as const),
      ),
  );
}

/** The merge patch that gives a node this holder or none. It replaces all taints, so it names the version. */
export function holdPatch(
  node: Node,
  holder: string | undefined,
):
  | { metadata: { resourceVersion: string }; spec: { taints: Taint[] } }
  | undefined {
  const all = node.spec?.taints ?? [];
  const wanted = holder ? [holdTaint(holder)] : [];
  const ours = all.filter(({ key }) => key === HOLD_TAINT);
  if (sameJson(ours, wanted)) return undefined;
  const taints = [...all.filter(each => !ours.includes(each)), ...wanted];
  const { resourceVersion } = node.metadata;
  return { metadata: { resourceVersion }, spec: { taints } };
}
