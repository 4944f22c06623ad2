// The deadlines of a deployed wrapper, each with what happens when it passes.
import { formatDuration, toMicroTime } from '../../kube';
import type { WrapperRecord } from '../api';
import { hasUntraceablePods } from '../model';
import { endOfTimeLimit, startOfGrace, startOfRun, storedTime } from './clocks';
import { endOfStart, firstUnplaceablePod } from './failFast';
import { fail, lossBehind, restart, retryOrFail } from './failures';
import { podsCutShort } from './interruptions';
import { endOfPatience, idleStage, isStuck } from './neverStarted';
import { endOfGap } from './occupancy';
import { badExitsOf, podToEvacuate, type PodCensus } from './podCensus';
import { startObstacle } from './podReport';
import { withStage } from './stages';
import { stalledJob } from './stalledJob';
import { isEvictable } from './standing';
import type { WrapperObservation, WrapperStep } from './step';
import { GAP_ENDED, startRemoving } from './transitions';

export interface Deadline {
  at: number;
  act(): WrapperStep;
}

type Check = (
  seen: WrapperObservation,
  record: WrapperRecord,
  census: PodCensus,
) => Deadline | undefined;

/** Starts and stops the clocks of the checks below. */
export function withPodHealth(
  seen: WrapperObservation,
  record: WrapperRecord,
  census: PodCensus,
): WrapperRecord {
  const { minPods, failedPodGrace } = seen.wrapper.policy;
  const hasEnough = census.healthy >= census.needed;
  const isFailing = failedPodGrace < Infinity && census.failed.length > 0;
  const idle = idleStage(seen, record, census.stages);
  const since = (stored?: string) => stored ?? toMicroTime(seen.now);
  return {
    ...withStage(seen, record, census.due),
    ready: record.ready || (minPods > 0 && hasEnough) || undefined,
    shortSince:
      record.ready && !hasEnough ? since(record.shortSince) : undefined,
    failingSince: isFailing ? since(record.failingSince) : undefined,
    stuckSince:
      idle && isStuck(seen, record, idle)
        ? since(record.stuckSince)
        : undefined,
    disruption: census.isWhole ? undefined : (record.disruption ?? census.loss),
    cutShort: podsCutShort(seen),
  };
}

const giveRoomBack = (
  seen: WrapperObservation,
  record: WrapperRecord,
  message: string,
) =>
  startRemoving(seen, record, {
    result: 'Requeued',
    reason: 'Unschedulable',
    message,
  });

const timeLimit: Check = (seen, record) => ({
  at: endOfTimeLimit(seen, record),
  act: () =>
    fail(seen, record, {
      reason: 'TimeLimit',
      message: `It has used its run-time limit of ${formatDuration(seen.wrapper.policy.timeLimit)}.`,
    }),
});

const gap: Check = (seen, record) => ({
  at: endOfGap(seen.wrapper),
  act: () => startRemoving(seen, record, GAP_ENDED),
});

const unhealthyNode: Check = (seen, record) => {
  const pod = podToEvacuate(seen);
  return (
    pod && {
      at: seen.now,
      act: () =>
        restart(seen, record, {
          reason: 'NodeUnhealthy',
          message: `Pod "${pod.metadata.name}" uses a GPU on the node ${pod.spec.nodeName}, which is labelled for evacuation.`,
        }),
    }
  );
};

const failFast: Check = (seen, record) => {
  const { admitBy } = seen.settings;
  const stuck = record.placed ? undefined : firstUnplaceablePod(seen.pods);
  if (!stuck) return undefined;
  const act = () => giveRoomBack(seen, record, stuck.message);
  if (admitBy === 'capacity') {
    return seen.now < endOfStart(record)
      ? { at: stuck.giveUpAt, act }
      : undefined;
  }
  // One that has a grace gets that too, after its wait for nodes.
  return admitBy === 'quota' && seen.wrapper.policy.minPods === 0
    ? { at: Math.max(stuck.giveUpAt, startOfRun(seen, record)), act }
    : undefined;
};

const failedPods: Check = (seen, record, { failed }) => {
  const [first] = failed;
  if (!first) return undefined;
  const act = () => {
    const loss = lossBehind(seen, record);
    if (loss) return restart(seen, record, loss);
    const [exit] = badExitsOf([first]);
    const how = exit ? ` with code ${exit.code}` : '';
    const others =
      failed.length > 1 ? `, and ${failed.length - 1} more did` : '';
    const message = `Pod "${first.metadata.name}" failed${how}${others}.`;
    return retryOrFail(seen, record, { reason: 'PodsFailed', message });
  };
  const since = storedTime(seen, record.failingSince);
  return { at: since + seen.wrapper.policy.failedPodGrace, act };
};

/** What follows a shortage that is no fault of the wrapper's; undefined when it is. */
function excused(
  seen: WrapperObservation,
  record: WrapperRecord,
  shortage: string,
) {
  const stuck = firstUnplaceablePod(seen.pods);
  // Whatever took a placed pod, it is not the wrapper's fault that its successor has no node.
  const loss =
    lossBehind(seen, record)?.message ??
    (record.placed ? stuck?.message : undefined);
  if (loss) {
    const message = `${shortage} ${loss.replace(/\.?$/, '.')}`;
    return restart(seen, record, { reason: 'PodsLost', message });
  }
  return stuck && seen.settings.admitBy !== 'external'
    ? giveRoomBack(seen, record, stuck.message)
    : undefined;
}

const tooFewPods: Check = (seen, record, { healthy, existing, needed }) => {
  const { wrapper } = seen;
  const { creationGrace } = wrapper.policy;
  const hasOwnGrace = record.failingSince !== undefined;
  const canCount = !wrapper.items.some(item =>
    hasUntraceablePods(wrapper, item),
  );
  if (healthy >= needed || hasOwnGrace || !canCount) return undefined;
  const awaitsCreation = !record.ready && existing < needed;
  const grace =
    (awaitsCreation ? creationGrace : undefined) ??
    wrapper.policy.grace(record.retries ?? 0);
  const shortage = `After ${formatDuration(grace)}, ${healthy} of the ${needed} pods that it needs were running or had succeeded.`;
  const retry = () => {
    const why =
      firstUnplaceablePod(seen.pods)?.message ?? startObstacle(seen.pods);
    const message = why ? `${shortage} ${why}` : shortage;
    return retryOrFail(seen, record, { reason: 'TooFewPods', message });
  };
  return {
    at: startOfGrace(seen, record) + grace,
    act: () => excused(seen, record, shortage) ?? retry(),
  };
};

const neverStarted: Check = (seen, record, { stages }) => {
  const idle = idleStage(seen, record, stages);
  if (!idle) return undefined;
  const { at, shortage, cause } = endOfPatience(seen, record, idle);
  const message = `${shortage} ${cause}`;
  const act = () =>
    excused(seen, record, shortage) ??
    fail(seen, record, { reason: 'PodsNotStarted', message });
  return { at, act };
};

/** The first that has passed decides. */
export function deadlinesOf(
  seen: WrapperObservation,
  record: WrapperRecord,
  census: PodCensus,
): Deadline[] {
  // Nothing can start afresh over items that we may not delete.
  const checks = isEvictable(seen.wrapper)
    ? [
        timeLimit,
        gap,
        unhealthyNode,
        stalledJob,
        failFast,
        failedPods,
        tooFewPods,
        neverStarted,
      ]
    : [];
  return checks.flatMap(check => check(seen, record, census) ?? []);
}
