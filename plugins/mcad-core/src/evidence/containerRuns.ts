// What a pod's status says of the runs of its containers.
import {
  containerStatusesOf,
  isSidecar,
  memoizeByObject,
  toTimestamp,
  type ContainerState,
  type ContainerStatus,
  type Pod,
} from '../kube';
import type { ContainerEnd, KeptLogSpec } from './api';

/** One run of one container, whose log may be worth keeping. */
export interface ContainerRun extends Pick<
  KeptLogSpec,
  'cause' | 'run' | 'terminationMessage' | 'text'
> {
  podUid: string;
  end: ContainerEnd;
}

/** The message is what the container wrote, and as private as its log. */
type Termination = NonNullable<ContainerState['terminated']> & {
  message?: string;
};

const OUT_OF_MEMORY = 'OOMKilled';
/** Of SIGKILL and SIGTERM. */
const STOP_CODES = [137, 143];
const LONGEST_REASON = 63;
/** The pod that usually speaks for a distributed job. */
const LEADER = /-(submitter|master|head|launcher|leader)(-|$)/;

/** The count goes up when the next run starts, and not while it waits to. */
const runBefore = ({ restartCount, state }: ContainerStatus) =>
  state?.waiting ? restartCount : restartCount - 1;

function runOf(pod: Pod, container: string, run: number, time: string) {
  const { name, uid } = pod.metadata;
  const end = { pod: name, container, node: pod.spec.nodeName, time };
  return { podUid: uid, run, end };
}

function endedRun(pod: Pod, name: string, run: number, how: Termination) {
  // A container that never started has no time.
  const time = how.finishedAt ?? pod.metadata.creationTimestamp;
  const { end, ...rest } = runOf(pod, name, run, time);
  const { exitCode, message: terminationMessage } = how;
  const reason = how.reason?.slice(0, LONGEST_REASON);
  return { ...rest, terminationMessage, end: { ...end, exitCode, reason } };
}

const deletionAskedAt = ({ metadata }: Pod) =>
  Date.parse(metadata.deletionTimestamp ?? '') -
  (metadata.deletionGracePeriodSeconds ?? 0) * 1000;

/** Whether it ended because its pod was deleted, whatever it made of the signal. */
function wasStopped(pod: Pod, how: Termination): boolean {
  if (!pod.metadata.deletionTimestamp || how.reason === OUT_OF_MEMORY)
    return false;
  const hadEnded = Date.parse(how.finishedAt ?? '') < deletionAskedAt(pod);
  return !hadEnded || STOP_CODES.includes(how.exitCode);
}

const wasDismissed = (pod: Pod, name: string) =>
  isSidecar(pod, name) &&
  pod.status?.containerStatuses?.every(({ state }) => state?.terminated);

function failuresOf(pod: Pod, status: ContainerStatus) {
  const { name, restartCount, state, lastState } = status;
  const [last, present] = [lastState?.terminated, state?.terminated];
  const runs = [];
  if (last?.exitCode) runs.push(endedRun(pod, name, runBefore(status), last));
  if (present?.exitCode && !wasStopped(pod, present)) {
    const { end, ...rest } = endedRun(pod, name, restartCount, present);
    // A kubelet that kills a pod says why on the pod, and only "Error" on its containers.
    const ofPod = end.reason === OUT_OF_MEMORY ? undefined : pod.status?.reason;
    if (!wasDismissed(pod, name))
      runs.push({ ...rest, end: { ...end, reason: ofPod ?? end.reason } });
  }
  return runs;
}

/** A pod that its node turned away has no container that ran. */
function refusalOf(pod: Pod) {
  const { phase, reason, startTime } = pod.status ?? {};
  const [first] = pod.spec.containers;
  const hasRun = containerStatusesOf(pod).some(
    ({ state }) => state?.terminated,
  );
  if (phase !== 'Failed' || !reason || !first || hasRun) return [];
  const time = startTime ?? pod.metadata.creationTimestamp;
  const { end, ...rest } = runOf(pod, first.name, 0, time);
  return [{ ...rest, end: { ...end, reason } }];
}

/** Times are whole seconds. Within one, running out of memory is the likelier cause of the rest. */
export function compareEnds(a: ContainerEnd, b: ContainerEnd): number {
  const rank = ({ reason }: ContainerEnd) => Number(reason !== OUT_OF_MEMORY);
  return Date.parse(a.time) - Date.parse(b.time) || rank(a) - rank(b);
}

const failuresIn = memoizeByObject((pod: Pod): ContainerRun[] =>
  [
    ...containerStatusesOf(pod).flatMap(status => failuresOf(pod, status)),
    ...refusalOf(pod),
  ].map(run => ({ ...run, cause: 'Failed' })),
);

/** The runs in these pods that failed by themselves, earliest first. */
export function failedRuns(pods: readonly Pod[]): ContainerRun[] {
  return pods.flatMap(failuresIn).sort((a, b) => compareEnds(a.end, b.end));
}

function presentRuns(pod: Pod, now: number) {
  const failed = failuresIn(pod);
  const time = toTimestamp(deletionAskedAt(pod) || now);
  const order = pod.spec.containers.map(({ name }) => name);
  return containerStatusesOf(pod).flatMap(
    ({ name, restartCount, state = {} }) => {
      const index = order.indexOf(name);
      const hasFailed = failed.some(
        ({ end, run }) => end.container === name && run === restartCount,
      );
      if (hasFailed) return [];
      const place = index < 0 ? order.length : index;
      if (state.running)
        return { ...runOf(pod, name, restartCount, time), place };
      return state.terminated && index >= 0
        ? { ...endedRun(pod, name, restartCount, state.terminated), place }
        : [];
    },
  );
}

/** The runs in these pods that have not failed, those likeliest to tell the story first. */
export function otherRuns(
  pods: readonly Pod[],
  cause: 'Deleted' | 'Stopped',
  now: number,
): ContainerRun[] {
  const isDone = ({ exitCode }: ContainerEnd) => Number(exitCode === 0);
  const follows = ({ pod }: ContainerEnd) => Number(!LEADER.test(pod));
  return pods
    .flatMap(pod => presentRuns(pod, now))
    .sort(
      (a, b) =>
        a.place - b.place ||
        follows(a.end) - follows(b.end) ||
        isDone(a.end) - isDone(b.end) ||
        (a.end.pod < b.end.pod ? -1 : 1),
    )
    .map(({ place: _, ...run }) => ({ ...run, cause }));
}

/** How to ask a kubelet for a run's log, as its pod stands now. It has only the last two. */
export function locateRun(
  pod: Pod,
  { podUid, end, run }: ContainerRun,
): 'present' | 'previous' | 'gone' {
  if (pod.metadata.uid !== podUid) return 'gone';
  const status = containerStatusesOf(pod).find(
    ({ name }) => name === end.container,
  );
  if (!status) return 'gone';
  if (status.lastState?.terminated && run === runBefore(status))
    return 'previous';
  return run === status.restartCount ? 'present' : 'gone';
}
