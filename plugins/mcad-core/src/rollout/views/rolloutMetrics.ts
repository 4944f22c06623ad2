import { trueCondition, type KubeObject } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, ROLLOUT_STATES } from '../api/names';
import type { RevisionStatus, RolloutStatus } from '../api/statusSchemas';

type MetricLabels = Record<string, string>;

/** A gauge, read from a status and its object. */
type GaugeDefinition<Status> = [
  name: string,
  help: string,
  value: (status: Partial<Status>, object: KubeObject) => unknown,
  labels?: (status: Partial<Status>, object: KubeObject) => MetricLabels,
];

function objectLabels(_: unknown, { metadata }: KubeObject): MetricLabels {
  // Prometheus takes no name that starts with a digit, and reserves those with two underscores.
  const toName = (key: string) =>
    key.replace(/\W/g, '_').replace(/^_+|^(?=\d)/, '_');
  return Object.fromEntries(
    Object.entries(metadata.labels ?? {}).map(([k, v]) => [toName(k), v]),
  );
}

const COMMON: GaugeDefinition<RolloutStatus | RevisionStatus>[] = [
  [
    'created',
    'When it was created, in Unix seconds',
    (_, { metadata }) => Date.parse(metadata.creationTimestamp) / 1000,
  ],
  ['labels', 'Always 1, with its own labels', () => 1, objectLabels],
  ['status_desired', 'Nodes that should run its pod', s => s.desired],
  ['status_ready', 'Nodes where its pod is ready', s => s.ready],
  ['status_available', 'Nodes where its pod is available', s => s.available],
  [
    'status_ignored_unresponsive_nodes',
    'Nodes that are down, or whose pod is stuck',
    s => s.ignoredUnresponsiveNodes,
  ],
];

const isIn = (state: string) => (status: Partial<RolloutStatus>) =>
  status.state === state;

/** 1 while a condition holds, with its reason as a label. */
const whileHolding = (
  name: string,
  help: string,
  type: string,
): GaugeDefinition<RolloutStatus> => [
  name,
  help,
  s => trueCondition(s.conditions, type) !== undefined,
  s => ({
    reason: trueCondition(s.conditions, type)?.reason ?? '',
  }),
];

const OF_DAEMON_SETS: GaugeDefinition<RolloutStatus>[] = [
  ...COMMON,
  ['status_current', 'Nodes that run its pod', s => s.current],
  ['status_uptodate', 'Nodes that are up to date', s => s.upToDate],
  [
    'status_busy_nodes',
    'Nodes whose jobs it waits for',
    s => s.busyNodes?.count,
  ],
  [
    'status_held_nodes',
    'Nodes that it keeps free of new work',
    s => s.busyNodes?.held.length,
  ],
  [
    'status_canary_node_number',
    'Nodes chosen for the canary',
    s => s.canary?.nodes?.length,
  ],
  [
    'status_canary_wave',
    'The wave that the canary is in, or 0',
    s => s.canary?.wave,
  ],
  [
    'status_canary_activated',
    'Whether a canary is running or paused',
    s => s.canary !== undefined,
    s => ({ replicaset: s.canary?.replicaSet ?? '' }),
  ],
  [
    'status_canary_paused',
    'Whether the canary is paused',
    isIn(ROLLOUT_STATES.canaryPaused),
    s => ({
      ...(s.canary && { replicaset: s.canary.replicaSet }),
      ...(s.canary && s.reason && { paused_reason: s.reason }),
    }),
  ],
  [
    'status_rolling_update_paused',
    'Whether the rolling update is paused',
    isIn(ROLLOUT_STATES.updatePaused),
  ],
  [
    'status_rollout_frozen',
    'Whether the roll-out is frozen',
    isIn(ROLLOUT_STATES.frozen),
  ],
  whileHolding(
    'status_reconciling',
    'Whether it is under way, or waits',
    'Reconciling',
  ),
  whileHolding('status_stalled', 'Whether it needs a person', 'Stalled'),
];

const OF_REPLICA_SETS: GaugeDefinition<RevisionStatus>[] = [
  ...COMMON,
  [
    'status_current',
    'Nodes that run its pod',
    s => s.current,
    s => ({ status: s.status ?? 'unknown' }),
  ],
  [
    'status_canary_failed',
    'Whether it is the present template and its canary has failed',
    s =>
      s.status === 'canary-failed' &&
      trueCondition(s.conditions, CANARY_FAILED) !== undefined,
  ],
  [
    'status_verdicts_waiting',
    'Verdicts that do not yet let its wave end',
    s =>
      s.status === 'canary' &&
      s.evidence?.verdicts.filter(each => each.state === 'Waiting').length,
  ],
  [
    'rolling_update_stuck',
    'Whether outdated pods wait for maxUnavailable, as in a healthy update too',
    s => s.waitingForBudget,
  ],
];

function gauges<Status>(
  prefix: string,
  definitions: GaugeDefinition<Status>[],
  objects: readonly (KubeObject & { status?: Status })[],
) {
  return definitions.map(([suffix, help, valueOf, labelsOf]) => ({
    name: `${prefix}_${suffix}`,
    help,
    /** Those of one gauge may differ in their label names. */
    samples: objects.map(object => {
      const { namespace = '', name } = object.metadata;
      const status = object.status ?? {};
      const own = labelsOf?.(status, object);
      const labels: MetricLabels = { ...own, namespace, name };
      return { labels, value: Number(valueOf(status, object) ?? 0) };
    }),
  }));
}

/** Every `eds_…` and `ers_…` gauge about these objects, also those with no sample. */
export function rolloutMetrics(
  daemonSets: readonly ExtendedDaemonSet[],
  replicaSets: readonly ReplicaSet[],
) {
  return [
    ...gauges('eds', OF_DAEMON_SETS, daemonSets),
    ...gauges('ers', OF_REPLICA_SETS, replicaSets),
  ];
}
