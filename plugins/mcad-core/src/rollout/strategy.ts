import type { z } from 'zod';
import { memoizeByObject, parseDuration, type PodSpec } from '../kube';
import type { busyNodesSchema } from './api/busySchemas';
import {
  AUTO_DEFAULTS,
  type CanarySpec,
  type daemonSetSpecSchema,
} from './api/specSchemas';
import {
  checkDaemonSet,
  describeProblems,
  type Unchecked,
} from './api/validation';
import { readSafeguards } from './verdicts/safeguards';

type CountOrPercentage = number | string;

/** How a template is tried, with times in milliseconds. A rule that is off has an infinite limit. */
export type CanaryStrategy = ReturnType<typeof toCanaryStrategy>;
/** `strategy.busyNodes`, with times in milliseconds. */
export type BusyStrategy = ReturnType<typeof toBusyStrategy>;
/** All of a spec but its template, with every default in place and times in milliseconds. */
export type RolloutStrategy = ReturnType<typeof toStrategy>;

const lengthOf = (text = '') => parseDuration(text) ?? Infinity;

function toCanaryStrategy(canary: CanarySpec) {
  const { autoPause, validationMode } = canary;
  const { duration, noRestartsDuration } = AUTO_DEFAULTS;
  const autoFail = canary.autoFail.enabled ? canary.autoFail : undefined;
  const timed = {
    duration: lengthOf(canary.duration ?? duration),
    noRestartsDuration: lengthOf(
      canary.noRestartsDuration ?? noRestartsDuration,
    ),
  };
  const promotion = validationMode === 'auto' ? timed : undefined;
  return {
    /** One has no `duration` when a person ends it. */
    waves: canary.waves?.map(({ manual, duration: own = '', ...wave }) => ({
      ...wave,
      duration: manual
        ? undefined
        : (parseDuration(own) ?? promotion?.duration),
    })),
    verdicts: canary.verdicts,
    replicas: canary.replicas,
    nodeSelector: canary.nodeSelector,
    spreadKeys: canary.nodeAntiAffinityKeys ?? [],
    /** Undefined when a person promotes. */
    promotion,
    autoPause: {
      enabled: autoPause.enabled,
      maxRestarts: autoPause.maxRestarts,
      maxSlowStart: parseDuration(autoPause.maxSlowStartDuration ?? ''),
    },
    autoFail: {
      maxRestarts: autoFail?.maxRestarts ?? Infinity,
      maxRestartsSpan: lengthOf(autoFail?.maxRestartsDuration),
      timeout: lengthOf(autoFail?.canaryTimeout),
    },
  };
}

function toBusyStrategy(spec: z.output<typeof busyNodesSchema>) {
  const waits = spec.policy === 'Wait';
  return {
    waits,
    podSelector: spec.podSelector,
    maxHeld: spec.maxHeld,
    /** Whether it taints nodes, which only a listed namespace may. */
    holds: waits && parseInt(String(spec.maxHeld), 10) > 0,
    maxWait: lengthOf(spec.maxWait),
    requeues: spec.afterMaxWait === 'Requeue',
  };
}

function toStrategy(spec: z.output<typeof daemonSetSpecSchema>) {
  const { type, rollingUpdate, canary, busyNodes } = spec.strategy;
  const period = lengthOf(spec.strategy.reconcileFrequency);
  const onDelete = type === 'OnDelete';
  const surges = !onDelete && resolveCount(rollingUpdate.maxSurge, 1) > 0;
  return {
    selector: spec.selector,
    busyNodes: busyNodes && toBusyStrategy(busyNodes),
    historyLimit: spec.revisionHistoryLimit,
    period,
    onDelete,
    /** A new pod starts beside the old one. */
    surges,
    minReady: spec.minReadySeconds * 1000,
    /** How many nodes may wait for an available pod of their revision: `maxSurge`, if it surges. */
    maxUnavailable: rollingUpdate[surges ? 'maxSurge' : 'maxUnavailable'],
    maxStuck: rollingUpdate.maxPodSchedulerFailure,
    maxCreations: rollingUpdate.maxParallelPodCreation,
    slowStart: {
      interval: lengthOf(rollingUpdate.slowStartIntervalDuration),
      increase: rollingUpdate.slowStartAdditiveIncrease,
    },
    canary: canary && toCanaryStrategy(canary),
    safeguards: readSafeguards(canary, spec.template.spec as PodSpec, period),
  };
}

/** The strategy with its defaults, or a line that names the fields that are wrong. */
export const readStrategy = memoizeByObject((daemonSet: Unchecked) => {
  const { spec, problems } = checkDaemonSet(daemonSet);
  return spec
    ? { strategy: toStrategy(spec) }
    : { invalid: describeProblems(problems) };
});

/** A count as it is, or a percentage of `total` rounded up. */
export function resolveCount(value: CountOrPercentage, total: number): number {
  return typeof value === 'number'
    ? value
    : Math.ceil((parseInt(value, 10) * total) / 100);
}

/** The healthy time that a wave needs. Undefined when a person ends it. */
export function waveDuration(canary: CanaryStrategy | undefined, wave = 1) {
  return (canary?.waves?.[wave - 1] ?? canary?.promotion)?.duration;
}

/** A canary without waves has one. */
export const waveCount = (canary?: CanaryStrategy) =>
  canary?.waves?.length ?? 1;
