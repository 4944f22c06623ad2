import { hasPodEnded, toTimestamp, trueCondition, type Pod } from '../../kube';
import { RECONCILE_ERROR } from '../api/names';
import type { RevisionStatus, RolloutCondition } from '../api/statusSchemas';
import { putCondition, setFlags, type Cause } from '../conditions';
import { countIgnored } from '../fleet/budget';
import { isAvailable } from '../fleet/health';
import { nodeNames, runsTemplate, type Slot } from '../fleet/surveyFleet';
import { isServing, isUnschedulable } from '../pods/podState';
import type { Duty, Pass } from './duties';
import { recordVacated } from './vacated';

const MOST_UNSCHEDULABLE_NAMES = 20;

/** Notes that something happened in this pass, in a condition that never turns false. */
export function noteActivity(
  conditions: RolloutCondition[],
  { type, message }: { type: string; message: string },
  now: number,
): RolloutCondition[] {
  const lastUpdateTime = toTimestamp(now);
  const { lastTransitionTime = lastUpdateTime } =
    trueCondition(conditions, type) ?? {};
  const times = { lastTransitionTime, lastUpdateTime };
  return putCondition(conditions, { type, status: 'True', message, ...times });
}

function unschedulable(slots: Slot[]) {
  const nodes = nodeNames(
    slots.filter(({ pod }) => pod && isUnschedulable(pod)),
  );
  const listed = nodes.sort().slice(0, MOST_UNSCHEDULABLE_NAMES).join(';');
  return nodes.length > 0 && { message: `nodes:${listed}` };
}

/** `undeleted` are the pods whose deletion is on record. */
interface Outside {
  undeleted: Pod[];
  refusal?: Cause;
}

function conditionsOf({ observed }: Pass, duty: Duty, { refusal }: Outside) {
  const { slots, plan } = duty;
  const { now } = observed;
  const flags = {
    Unschedule: unschedulable(slots),
    [RECONCILE_ERROR]: refusal,
  };
  let conditions = setFlags(duty.conditions, flags, now);
  if (plan?.create.length) {
    const activity = { type: 'PodCreation', message: 'pods created' };
    conditions = noteActivity(conditions, activity, now);
  }
  if (plan?.remove.length) {
    const activity = { type: 'PodDeletion', message: 'pods deleted' };
    conditions = noteActivity(conditions, activity, now);
  }
  return conditions;
}

/** Its live pods, also on the nodes that another revision has yet to take over. */
function countedPods({ observed }: Pass, { replicaSet }: Duty) {
  return observed.pods.filter(
    pod =>
      runsTemplate(pod, replicaSet) &&
      !observed.isLeaving(pod) &&
      !hasPodEnded(pod),
  );
}

/** The status that tells of a replica set's part in a pass. */
export function revisionStatus(
  pass: Pass,
  duty: Duty,
  outside: Outside,
): RevisionStatus {
  const { replicaSet, slots, plan } = duty;
  const stored = replicaSet.status;
  const pods = countedPods(pass, duty);
  const recorded = new Set(stored?.takingDown);
  const takingDown = [
    ...outside.undeleted.filter(({ metadata }) => recorded.has(metadata.uid)),
    ...(plan?.remove.filter(isServing) ?? []),
  ].map(({ metadata }) => metadata.uid);
  return {
    observedGeneration: replicaSet.metadata.generation,
    status: duty.role,
    desired: slots.length,
    current: pods.length,
    ready: pods.filter(isServing).length,
    available: pods.filter(pod => isAvailable(pass.observed, pod)).length,
    ignoredUnresponsiveNodes: countIgnored(slots),
    canaryRevision: duty.canaryRevision ?? stored?.canaryRevision,
    ...plan?.memory,
    vacated:
      plan &&
      recordVacated(pass.observed, pass.fleet, stored?.vacated, plan.replace),
    endedPods: duty.endedPods,
    evidence: duty.evidence,
    takingDown: takingDown.length ? takingDown.sort() : undefined,
    conditions: conditionsOf(pass, duty, outside),
  };
}
