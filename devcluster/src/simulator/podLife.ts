import type { Pod } from '@mcad/core';
import {
  newContainer,
  stepContainer,
  stopContainer,
  type ContainerLife,
  type ContainerPlan,
} from './containerLife';
import { planPod, type PodPlan } from './podPlan';

/** Why a node failed a pod, whatever its containers did. */
export interface NodeFailure {
  reason: string;
  message: string;
}

/** What a node remembers of a pod. */
export interface PodLife {
  startedAt: number;
  /** By name. A container whose turn has not come is absent. */
  containers: ReadonlyMap<string, ContainerLife>;
  /** When the node saw that the pod was deleted. */
  deletedAt?: number;
  /** Set once the pod is over. */
  outcome?: 'Succeeded' | 'Failed';
  verdict?: NodeFailure;
}

/** A pod after a step, and when it next changes by itself. */
export interface PodStep {
  life: PodLife;
  wakeAt: number;
}

const DEADLINE_EXCEEDED: NodeFailure = {
  reason: 'DeadlineExceeded',
  message: 'Pod was active on the node longer than the specified deadline',
};

/** A pod that a node has just taken, or has refused with this verdict. */
export function newPod(now: number, verdict?: NodeFailure): PodLife {
  return {
    startedAt: now,
    containers: new Map(),
    ...(verdict && { outcome: 'Failed', verdict }),
  };
}

/** Whether a container has ended well. */
export function succeeded(life: ContainerLife | undefined): boolean {
  return life?.state === 'ended' && life.ending.exitCode === 0;
}

function letsNextStart({ role }: ContainerPlan, life: ContainerLife): boolean {
  if (role === 'init') return succeeded(life);
  return role === 'main' || life.state === 'running';
}

function stepContainers(plan: PodPlan, life: PodLife, now: number): PodStep {
  const containers = new Map(life.containers);
  let wakeAt = Infinity;
  let mayStart = true;
  for (const container of plan.containers) {
    const before = containers.get(container.name);
    if (!before && !mayStart) break;
    const step = stepContainer(container, before ?? newContainer(now), now);
    containers.set(container.name, step.life);
    wakeAt = Math.min(wakeAt, step.wakeAt);
    mayStart = letsNextStart(container, step.life);
  }
  return { life: { ...life, containers }, wakeAt };
}

function workIsOver(plan: PodPlan, { containers }: PodLife): boolean {
  const lives = (role: ContainerPlan['role']) =>
    plan.containers
      .filter(each => each.role === role)
      .map(each => containers.get(each.name));
  return (
    lives('init').some(life => life?.state === 'ended' && !succeeded(life)) ||
    lives('main').every(life => life?.state === 'ended')
  );
}

function finish(plan: PodPlan, life: PodLife, now: number): PodStep {
  const containers = new Map(
    [...life.containers].map(([name, each]) => [
      name,
      stopContainer(each, now, plan.behaviour.stopsCleanly),
    ]),
  );
  const allWell = plan.containers.every(
    ({ role, name }) => role !== 'main' || succeeded(containers.get(name)),
  );
  const outcome = allWell && !life.verdict ? 'Succeeded' : 'Failed';
  return { life: { ...life, containers, outcome }, wakeAt: Infinity };
}

/** How long a deleted pod takes to stop. Only a hang outlasts the grace period. */
function stopDelay({ metadata }: Pod, { behaviour }: PodPlan): number {
  const grace = (metadata.deletionGracePeriodSeconds ?? 0) * 1000;
  if (behaviour.stopAfter === Infinity && grace > 0) return Infinity;
  return Math.min(behaviour.stopAfter, grace);
}

/** Moves a pod on to `now`. */
export function stepPod(pod: Pod, before: PodLife, now: number): PodStep {
  if (before.outcome) return { life: before, wakeAt: Infinity };
  const plan = planPod(pod);

  if (pod.metadata.deletionTimestamp) {
    const deletedAt = before.deletedAt ?? now;
    const stopsAt = deletedAt + stopDelay(pod, plan);
    return now < stopsAt
      ? { life: { ...before, deletedAt }, wakeAt: stopsAt }
      : finish(plan, before, now);
  }

  const { life, wakeAt } = stepContainers(plan, before, now);
  if (workIsOver(plan, life)) return finish(plan, life, now);
  const deadline =
    life.startedAt + (pod.spec.activeDeadlineSeconds ?? Infinity) * 1000;
  return now < deadline
    ? { life, wakeAt: Math.min(wakeAt, deadline) }
    : finish(plan, { ...life, verdict: DEADLINE_EXCEEDED }, now);
}
