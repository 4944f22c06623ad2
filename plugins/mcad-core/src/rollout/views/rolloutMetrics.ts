import { trueCondition, type KubeObject } from '../../kube';
import type { ExtendedDaemonSet, ReplicaSet } from '../api/kinds';
import { CANARY_FAILED, ROLLOUT_STATES } from '../api/names';

type Labels = Record<string, string>;

/** A gauge with all its present values. The samples of one gauge may differ in their label names. */
export interface RolloutGauge {
  name: string;
  help: string;
  samples: { labels: Labels; value: number }[];
}

type Definition<T> = [
  name: string,
  help: string,
  value: (object: T) => number | boolean | undefined,
  labels?: (object: T) => Labels,
];

function objectLabels({ metadata }: KubeObject): Labels {
  // Prometheus takes no name that starts with a digit, and reserves those with two underscores.
  const toName = (key: string) =>
    key.replace(/\W/g, '_').replace(/^_+|^(?=\d)/, '_');
  return Object.fromEntries(
    Object.entries(metadata.labels ?? {}).map(([k, v]) => [toName(k), v]),
  );
}

const COMMON: Definition<ExtendedDaemonSet | ReplicaSet>[] = [
  [
    'created',
    'When it was created, in Unix seconds',
    ({ metadata }) => Date.parse(metadata.creationTimestamp) / 1000,
  ],
  ['labels', 'Always 1, with its own labels', () => 1, objectLabels],
  ['status_desired', 'Nodes that should run its pod', o => o.status?.desired],
  ['status_ready', 'Nodes where its pod is ready', o => o.status?.ready],
  [
    'status_available',
    'Nodes where its pod is available',
    ({ status }) => status?.available,
  ],
  [
    'status_ignored_unresponsive_nodes',
    'Nodes that are down, or whose pod is stuck',
    ({ status }) => status?.ignoredUnresponsiveNodes,
  ],
];

const isIn =
  (state: string) =>
  ({ status }: ExtendedDaemonSet) =>
    status?.state === state;

/** 1 while a condition holds, with its reason as a label. */
const whileHolding = (
  name: string,
  help: string,
  type: string,
): Definition<ExtendedDaemonSet> => [
  name,
  help,
  ({ status }) => trueCondition(status?.conditions, type) !== undefined,
  ({ status }) => ({
    reason: trueCondition(status?.conditions, type)?.reason ?? '',
  }),
];

const OF_DAEMON_SETS: Definition<ExtendedDaemonSet>[] = [
  ...COMMON,
  ['status_current', 'Nodes that run its pod', o => o.status?.current],
  ['status_uptodate', 'Nodes that are up to date', o => o.status?.upToDate],
  [
    'status_busy_nodes',
    'Nodes whose jobs it waits for',
    ({ status }) => status?.busyNodes?.count,
  ],
  [
    'status_held_nodes',
    'Nodes that it keeps free of new work',
    ({ status }) => status?.busyNodes?.held.length,
  ],
  [
    'status_canary_node_number',
    'Nodes chosen for the canary',
    ({ status }) => status?.canary?.nodes?.length,
  ],
  [
    'status_canary_wave',
    'The wave that the canary is in, or 0',
    ({ status }) => status?.canary?.wave,
  ],
  [
    'status_canary_activated',
    'Whether a canary is running or paused',
    ({ status }) => status?.canary !== undefined,
    ({ status }) => ({ replicaset: status?.canary?.replicaSet ?? '' }),
  ],
  [
    'status_canary_paused',
    'Whether the canary is paused',
    isIn(ROLLOUT_STATES.canaryPaused),
    ({ status }) => ({
      ...(status?.canary && { replicaset: status.canary.replicaSet }),
      ...(status?.canary && status.reason && { paused_reason: status.reason }),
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

const OF_REPLICA_SETS: Definition<ReplicaSet>[] = [
  ...COMMON,
  [
    'status_current',
    'Nodes that run its pod',
    ({ status }) => status?.current,
    ({ status }) => ({ status: status?.status ?? 'unknown' }),
  ],
  [
    'status_canary_failed',
    'Whether it is the present template and its canary has failed',
    ({ status }) =>
      status?.status === 'canary-failed' &&
      trueCondition(status.conditions, CANARY_FAILED) !== undefined,
  ],
  [
    'status_verdicts_waiting',
    'Verdicts that do not yet let its wave end',
    ({ status }) =>
      status?.status === 'canary' &&
      status.evidence?.verdicts.filter(each => each.state === 'Waiting').length,
  ],
  [
    'rolling_update_stuck',
    'Whether outdated pods wait for maxUnavailable, as in a healthy update too',
    ({ status }) => status?.waitingForBudget,
  ],
];

function gauges<T extends KubeObject>(
  prefix: string,
  definitions: Definition<T>[],
  objects: readonly T[],
): RolloutGauge[] {
  return definitions.map(([suffix, help, valueOf, labelsOf]) => ({
    name: `${prefix}_${suffix}`,
    help,
    samples: objects.map(object => {
      const { namespace = '', name } = object.metadata;
      const labels = { ...labelsOf?.(object), namespace, name };
      return { labels, value: Number(valueOf(object) ?? 0) };
    }),
  }));
}

/** Every `eds_…` and `ers_…` gauge about these objects, also those with no sample. */
export function rolloutMetrics(
  daemonSets: readonly ExtendedDaemonSet[],
  replicaSets: readonly ReplicaSet[],
): RolloutGauge[] {
  return [
    ...gauges('eds', OF_DAEMON_SETS, daemonSets),
    ...gauges('ers', OF_REPLICA_SETS, replicaSets),
  ];
}
