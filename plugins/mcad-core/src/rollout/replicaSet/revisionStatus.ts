import { hasPodEnded, type Pod } from '../../kube';
import { RECONCILE_ERROR } from '../api/names';
import type { RevisionStatus } from '../api/statusSchemas';
import { noteActivity, setFlags, type RolloutCause } from '../conditions';
import { countPods } from '../fleet/health';
import { nodeNames, type Slot } from '../fleet/slots';
import { unlessEmpty } from '../ordering';
import { isServing, isUnschedulable } from '../pods/podState';
import { runsTemplate } from '../revisions/replicaSets';
import type { RolePlan } from './planRoles';
import type { PodsContext } from './task';
import { recordVacated } from './vacated';

const MOST_UNSCHEDULABLE_NAMES = 20;

function unschedulable(slots: Slot[]) {
  const nodes = nodeNames(
    slots.filter(({ pod }) => pod && isUnschedulable(pod)),
  );
  const listed = nodes.sort().slice(0, MOST_UNSCHEDULABLE_NAMES).join(';');
  return nodes.length > 0 && { message: `nodes:${listed}` };
}

function conditionsOf(
  plan: RolePlan,
  refusal: RolloutCause | undefined,
  now: number,
) {
  const flags = {
    Unschedule: unschedulable(plan.slots),
    [RECONCILE_ERROR]: refusal,
  };
  const activities = [
    plan.create.length ? { type: 'PodCreation', message: 'pods created' } : [],
    plan.remove.length ? { type: 'PodDeletion', message: 'pods deleted' } : [],
  ].flat();
  return activities.reduce(
    (conditions, activity) => noteActivity(conditions, activity, now),
    setFlags(plan.conditions, flags, now),
  );
}

/** The status that tells of a replica set's plan. `undeleted` are the pods whose deletion is on record. */
export function revisionStatus(
  context: PodsContext,
  plan: RolePlan & { refusal?: RolloutCause },
  undeleted: Pod[],
): RevisionStatus {
  const { replicaSet, slots } = plan;
  const stored = replicaSet.status;
  // Also those on the nodes that another revision has yet to take over.
  const pods = context.pods.filter(
    p =>
      runsTemplate(p, replicaSet) && !context.isLeaving(p) && !hasPodEnded(p),
  );
  const recorded = new Set(stored?.takingDown);
  const takingDown = [
    ...undeleted.filter(({ metadata }) => recorded.has(metadata.uid)),
    ...plan.remove.filter(isServing),
  ].map(({ metadata }) => metadata.uid);
  return {
    observedGeneration: replicaSet.metadata.generation,
    status: plan.role,
    ...countPods(context, slots, pods),
    canaryRevision: plan.canaryRevision ?? stored?.canaryRevision,
    ...plan.status,
    vacated:
      plan.status && recordVacated(context, stored?.vacated, plan.replace),
    endedPods: plan.endedPods,
    evidence: plan.evidence,
    takingDown: unlessEmpty(takingDown.sort()),
    conditions: conditionsOf(plan, plan.refusal, context.now),
  };
}
