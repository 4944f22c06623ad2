// The defaults that stop a bad version stay out of the CRD, so specs stored before them get them too.
import { MINUTE, parseDuration, type PodSpec } from '../../kube';
import { canarySchema, type CanarySpec } from '../api/specSchemas';
import { verdictsSchema, type VerdictRules } from '../api/waveSchemas';

type VerdictRule<K extends keyof VerdictRules> = NonNullable<VerdictRules[K]>;

const MAX_UNREADY = 10 * MINUTE;
/** How often a kubelet looks for a change in what its node offers. */
const NODE_STATUS_PERIOD = 10_000;

const NO_CANARY = canarySchema.parse({});
const USUAL = verdictsSchema.parse({ nodeHealth: {}, resources: {} });

/** The verdicts that are in force. */
export interface Verdicts extends VerdictRules {
  /** With `only`, no other condition counts. */
  nodeHealth?: VerdictRule<'nodeHealth'> & { only?: string };
  /** With `holdsWave`, no wave ends before one grace has. */
  resources?: VerdictRule<'resources'> & { holdsWave?: boolean };
}

function verdictsOf({
  verdicts = {},
  autoFail,
  autoPause,
}: CanarySpec): Verdicts {
  const action = autoFail.enabled ? 'Fail' : 'Pause';
  const usual = autoFail.enabled || autoPause.enabled ? USUAL : {};
  const nodeHealth =
    verdicts.nodeHealth ??
    (usual.nodeHealth && { ...usual.nodeHealth, action, only: 'Ready' });
  const resources: Verdicts['resources'] = verdicts.resources
    ? { ...verdicts.resources, holdsWave: true }
    : usual.resources && { ...usual.resources, action };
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

/** What a revision is held to, as a canary and afterwards. Times are in milliseconds, and infinite for a rule that is off. */
export type Safeguards = ReturnType<typeof readSafeguards>;

/** Without a canary, an update is held to the defaults of one. `period` is the `reconcileFrequency`. */
export function readSafeguards(
  given: CanarySpec | undefined,
  pod: PodSpec,
  period: number,
) {
  const canary = given ?? NO_CANARY;
  const { autoFail, autoPause, noRestartsDuration = '' } = canary;
  const slowStart = parseDuration(autoPause.maxSlowStartDuration ?? '');
  const maxUnready =
    parseDuration(autoFail.maxUnreadyDuration ?? '') ??
    Math.max(MAX_UNREADY, slowStart ?? 0) + probeAllowance(pod);
  const inForce = [autoPause, autoFail].filter(({ enabled }) => enabled);
  return {
    verdicts: verdictsOf(canary),
    maxUnready: autoFail.enabled ? maxUnready : Infinity,
    /** After promotion, one more restart makes a pod a broken one. */
    maxRestarts: Math.min(...inForce.map(({ maxRestarts }) => maxRestarts)),
    /** After promotion, how long an error such as `ImagePullBackOff` may last. */
    startGrace: autoPause.enabled ? (slowStart ?? MINUTE) : Infinity,
    /** How long a pod that has restarted must be ready to count as well again. */
    quiet: Math.min(parseDuration(noRestartsDuration) ?? MINUTE, MINUTE),
    /** How long a node with devices is watched before the next may be updated. */
    settle: given ? Math.min(period, NODE_STATUS_PERIOD) : 0,
  };
}

/** How long a node may lack a resource under a ready pod. */
export function resourceGrace({ verdicts }: Safeguards): number {
  return parseDuration(verdicts.resources?.grace ?? '') ?? 0;
}
