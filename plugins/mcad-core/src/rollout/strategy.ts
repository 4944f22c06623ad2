import type { z } from 'zod';
import { parseDuration, type LabelSelector, type PodSpec } from '../kube';
import { AUTO_DEFAULTS, type daemonSetSpecSchema } from './api/specSchemas';
import {
  checkDaemonSet,
  describeProblems,
  type Unchecked,
} from './api/validation';
import type { VerdictRules } from './api/waveSchemas';
import { toBusyStrategy, type BusyStrategy } from './busy/busyStrategy';
import { readSafeguards, type Safeguards } from './verdicts/safeguards';

type Spec = z.output<typeof daemonSetSpecSchema>;
type CountOrPercentage = number | string;

/** One step of a canary. */
export interface Wave {
  replicas: CountOrPercentage;
  nodeSelector?: LabelSelector;
  /** Undefined when a person ends it. */
  duration?: number;
}

/** How a template is tried, with times in milliseconds. A rule that is off has an infinite limit. */
export interface CanaryStrategy {
  replicas: CountOrPercentage;
  nodeSelector: LabelSelector;
  spreadKeys: string[];
  waves?: Wave[];
  verdicts?: VerdictRules;
  /** Undefined when a person promotes. */
  promotion?: { duration: number; noRestartsDuration: number };
  autoPause: { enabled: boolean; maxRestarts: number; maxSlowStart?: number };
  autoFail: { maxRestarts: number; maxRestartsSpan: number; timeout: number };
}

/** All of a spec but its template, with every default in place and times in milliseconds. */
export interface Strategy {
  selector?: LabelSelector;
  historyLimit: number;
  period: number;
  onDelete: boolean;
  /** A new pod starts beside the old one. */
  surges: boolean;
  minReady: number;
  /** How many nodes may wait for an available pod of their revision: `maxSurge`, if it surges. */
  maxUnavailable: CountOrPercentage;
  maxStuck: CountOrPercentage;
  maxCreations: number;
  slowStart: { interval: number; increase: CountOrPercentage };
  canary?: CanaryStrategy;
  safeguards: Safeguards;
  busyNodes?: BusyStrategy;
}

const lengthOf = (text: string | undefined) =>
  parseDuration(text ?? '') ?? Infinity;

function toCanaryStrategy(
  canary: NonNullable<Spec['strategy']['canary']>,
): CanaryStrategy {
  const { autoPause } = canary;
  const autoFail = canary.autoFail.enabled ? canary.autoFail : undefined;
  const promotion = {
    duration: lengthOf(canary.duration ?? AUTO_DEFAULTS.duration),
    noRestartsDuration: lengthOf(
      canary.noRestartsDuration ?? AUTO_DEFAULTS.noRestartsDuration,
    ),
  };
  const usual =
    canary.validationMode === 'auto' ? promotion.duration : undefined;
  return {
    waves: canary.waves?.map(({ manual, duration, ...wave }) => ({
      ...wave,
      duration: manual ? undefined : (parseDuration(duration ?? '') ?? usual),
    })),
    verdicts: canary.verdicts,
    replicas: canary.replicas,
    nodeSelector: canary.nodeSelector,
    spreadKeys: canary.nodeAntiAffinityKeys ?? [],
    promotion: canary.validationMode === 'auto' ? promotion : undefined,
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

/** The strategy with its defaults, or a line that names the fields that are wrong. */
export function readStrategy(
  daemonSet: Unchecked,
):
  | { strategy: Strategy; invalid?: never }
  | { strategy?: never; invalid: string } {
  const { spec, problems } = checkDaemonSet(daemonSet);
  if (!spec) return { invalid: describeProblems(problems) };
  const { reconcileFrequency, rollingUpdate, canary } = spec.strategy;
  const onDelete = spec.strategy.type === 'OnDelete';
  const surges = !onDelete && resolveCount(rollingUpdate.maxSurge, 1) > 0;
  return {
    strategy: {
      selector: spec.selector,
      busyNodes:
        spec.strategy.busyNodes && toBusyStrategy(spec.strategy.busyNodes),
      historyLimit: spec.revisionHistoryLimit,
      period: lengthOf(reconcileFrequency),
      onDelete,
      surges,
      minReady: spec.minReadySeconds * 1000,
      maxUnavailable: rollingUpdate[surges ? 'maxSurge' : 'maxUnavailable'],
      maxStuck: rollingUpdate.maxPodSchedulerFailure,
      maxCreations: rollingUpdate.maxParallelPodCreation,
      slowStart: {
        interval: lengthOf(rollingUpdate.slowStartIntervalDuration),
        increase: rollingUpdate.slowStartAdditiveIncrease,
      },
      canary: canary && toCanaryStrategy(canary),
      safeguards: readSafeguards(
        canary,
        spec.template.spec as PodSpec,
        lengthOf(reconcileFrequency),
      ),
    },
  };
}

/** A count as it is, or a percentage of `total` rounded up. */
export function resolveCount(value: CountOrPercentage, total: number): number {
  return typeof value === 'number'
    ? value
    : Math.ceil((parseInt(value, 10) * total) / 100);
}
