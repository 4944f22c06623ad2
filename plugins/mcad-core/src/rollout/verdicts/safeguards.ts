// The defaults that stop a bad version stay out of the CRD, so specs stored before them get them too.
import type { z } from 'zod';
import { parseDuration, type PodSpec } from '../../kube';
import { canarySchema } from '../api/specSchemas';
import { verdictsSchema, type VerdictRules } from '../api/waveSchemas';

type Canary = z.output<typeof canarySchema>;
type Rule<K extends keyof VerdictRules> = NonNullable<VerdictRules[K]>;

const MINUTE = 60_000;
const MAX_UNREADY = 10 * MINUTE;
/** How often a kubelet looks for a change in what its node offers. */
const NODE_STATUS_PERIOD = 10_000;

const NO_CANARY = canarySchema.parse({});
const USUAL = verdictsSchema.parse({ nodeHealth: {}, resources: {} });

/** The verdicts that are in force. */
export interface Verdicts extends VerdictRules {
  /** With `only`, no other condition counts. */
  nodeHealth?: Rule<'nodeHealth'> & { only?: string };
  /** With `holdsWave`, no wave ends before one grace has. */
  resources?: Rule<'resources'> & { holdsWave?: boolean };
}

/** What a revision is held to, as a canary and afterwards. Times are in milliseconds, and infinite for a rule that is off. */
export interface Safeguards {
  verdicts: Verdicts;
  maxUnready: number;
  /** After promotion, one more restart makes a pod a broken one. */
  maxRestarts: number;
  /** After promotion, how long an error such as `ImagePullBackOff` may last. */
  startGrace: number;
  /** How long a pod that has restarted must be ready to count as well again. */
  quiet: number;
  /** How long a node with devices is watched before the next may be updated. */
  settle: number;
}

function verdictsOf({ verdicts = {}, autoFail, autoPause }: Canary): Verdicts {
  const action = autoFail.enabled ? 'Fail' : 'Pause';
  const usual: Verdicts =
    autoFail.enabled || autoPause.enabled
      ? {
          nodeHealth: USUAL.nodeHealth && {
            ...USUAL.nodeHealth,
            action,
            only: 'Ready',
          },
          resources: USUAL.resources && { ...USUAL.resources, action },
        }
      : {};
  const nodeHealth = verdicts.nodeHealth ?? usual.nodeHealth;
  const resources = verdicts.resources
    ? { ...verdicts.resources, holdsWave: true }
    : usual.resources;
  return {
    ...verdicts,
    nodeHealth: nodeHealth?.enabled === false ? undefined : nodeHealth,
    resources: resources?.enabled === false ? undefined : resources,
  };
}

/** The longest that a container's startup probe lets it take, as when it builds a driver. */
function probeAllowance({ containers, initContainers = [] }: PodSpec): number {
  const seconds = [...initContainers, ...containers].map(
    ({ startupProbe: probe }) =>
      probe
        ? (probe.initialDelaySeconds ?? 0) +
          (probe.periodSeconds || 10) * (probe.failureThreshold || 3)
        : 0,
  );
  return Math.max(0, ...seconds.filter(Number.isFinite)) * 1000;
}

function limitsOf({ autoFail, autoPause }: Canary, pod: PodSpec) {
  const slowStart = parseDuration(autoPause.maxSlowStartDuration ?? '');
  const maxUnready =
    parseDuration(autoFail.maxUnreadyDuration ?? '') ??
    Math.max(MAX_UNREADY, slowStart ?? 0) + probeAllowance(pod);
  const inForce = [autoPause, autoFail].filter(({ enabled }) => enabled);
  return {
    maxUnready: autoFail.enabled ? maxUnready : Infinity,
    maxRestarts: Math.min(...inForce.map(({ maxRestarts }) => maxRestarts)),
    startGrace: autoPause.enabled ? (slowStart ?? MINUTE) : Infinity,
  };
}

/** Without a canary, an update is held to the defaults of one. `period` is the `reconcileFrequency`. */
export function readSafeguards(
  canary: Canary | undefined,
  pod: PodSpec,
  period: number,
): Safeguards {
  const quiet = parseDuration(canary?.noRestartsDuration ?? '') ?? MINUTE;
  return {
    verdicts: verdictsOf(canary ?? NO_CANARY),
    ...limitsOf(canary ?? NO_CANARY, pod),
    quiet: Math.min(quiet, MINUTE),
    settle: canary ? Math.min(period, NODE_STATUS_PERIOD) : 0,
  };
}
