import type { ExtendedDaemonSet } from '../api/kinds';
import type { CanaryEvidence } from '../api/waveSchemas';
import { planWaves } from '../canary/planWaves';
import { replicaSetNamed, replicaSetsOf } from '../revisions/replicaSets';
import { readStrategy } from '../strategy';
import type { RolloutDetails } from './rolloutPods';

/** One step of the canary that is running. */
export interface WaveView {
  /** From 1. */
  number: number;
  /** A count or a percentage, earlier waves included. */
  replicas: number | string;
  /** In milliseconds. Undefined when a person ends it. */
  duration?: number;
  state: 'passed' | 'current' | 'to come';
}

/** What the verdicts found about the latest revision. */
export interface EvidenceView extends Pick<
  CanaryEvidence,
  'wave' | 'verdicts'
> {
  suspects: NonNullable<CanaryEvidence['suspects']>;
}

/** Undefined unless a canary with waves is under way. */
export function viewWaves(
  daemonSet: ExtendedDaemonSet,
): WaveView[] | undefined {
  const current = daemonSet.status?.canary?.wave;
  if (!current) return undefined;
  const waves = readStrategy(daemonSet).strategy?.canary?.waves;
  return waves?.map(({ replicas, duration }, index) => {
    const number = index + 1;
    const other = number < current ? 'passed' : 'to come';
    const state = number === current ? 'current' : other;
    return { number, replicas, duration, state };
  });
}

/** How many nodes the wave has that `advance` or `retry` would start. It takes all the details. */
export function nextWaveNodes(
  daemonSet: ExtendedDaemonSet,
  { replicaSets, pods, nodes }: RolloutDetails,
  now: number,
): number | undefined {
  const { canary, revisions, desired } = daemonSet.status ?? {};
  const waitsForPerson = canary?.manualGate ?? revisions?.at(-1)?.failure;
  if (!waitsForPerson || !replicaSets || !pods || !nodes) return undefined;
  const waves = planWaves(
    { daemonSet, replicaSets, pods, nodes, settings: [] },
    now,
  );
  return waves[canary?.wave ?? 0]?.wanted ?? desired;
}

/** That of a canary which runs or has failed. What an earlier try left behind is not shown. */
export function viewEvidence(
  daemonSet: ExtendedDaemonSet,
  { replicaSets = [] }: RolloutDetails,
): EvidenceView | undefined {
  const { canary, revisions = [] } = daemonSet.status ?? {};
  const latest = revisions.at(-1);
  if (!latest || !(canary ?? latest.failure)) return undefined;
  const own = replicaSetsOf(daemonSet, replicaSets);
  const evidence = replicaSetNamed(own, latest.replicaSet)?.status?.evidence;
  if (evidence?.revision !== latest.number) return undefined;
  const { wave, verdicts, suspects = [] } = evidence;
  return verdicts.length ? { wave, verdicts, suspects } : undefined;
}
