import type { ContainerStatus, Pod } from '@mcad/core';
import type { ContainerState } from '@mcad/core/testing';
import type { ContainerEnding, ContainerLife } from './containerLife';
import type { PodLife } from './podLife';

function endingOf({ terminated }: ContainerState = {}):
  ContainerEnding | undefined {
  return (
    terminated && {
      exitCode: terminated.exitCode,
      reason: terminated.reason ?? '',
      startedAt: Date.parse(terminated.startedAt ?? ''),
      finishedAt: Date.parse(terminated.finishedAt ?? ''),
    }
  );
}

function resumeContainer(status: ContainerStatus, now: number): ContainerLife {
  const { state, lastState, ready = false, restartCount = 0 } = status;
  const past = { restarts: restartCount, last: endingOf(lastState) };
  const ending = endingOf(state);
  if (ending) return { ...past, state: 'ended', ending };
  const startedAt = state?.running?.startedAt;
  return startedAt
    ? { ...past, state: 'running', since: Date.parse(startedAt), ready }
    : { ...past, state: 'waiting', since: now, reason: '' };
}

/** A pod that a node sees for the first time. As after a kubelet's restart, what runs goes on. */
export function resumePod({ status = {} }: Pod, now: number): PodLife {
  const { startTime, initContainerStatuses, containerStatuses } = status;
  const all = [...(initContainerStatuses ?? []), ...(containerStatuses ?? [])];
  // A container whose turn has not come has no life yet.
  const begun = all.filter(
    ({ state }) => state?.waiting?.reason !== 'PodInitializing',
  );
  return {
    startedAt: startTime ? Date.parse(startTime) : now,
    containers: new Map(
      begun.map(each => [each.name, resumeContainer(each, now)]),
    ),
  };
}
