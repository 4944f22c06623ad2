import type { Pod } from '../../kube';
import type { CanaryEvidence } from '../api/waveSchemas';
import type { RolloutCause } from '../conditions';

/** What one verdict says now. `Waiting` holds the wave, and `Tripped` brings its action. */
export interface VerdictResult extends RolloutCause {
  name: string;
  state: CanaryEvidence['verdicts'][number]['state'];
  action: 'Pause' | 'Fail';
  /** When time alone could change it. */
  deadline?: number;
}

/** A pod of a job that ran to its end, and was not evicted, preempted or deleted. */
export interface JobPodEnd {
  job: string;
  pod: Pod['metadata']['uid'];
  node: string;
  startedAt: number;
  endedAt: number;
  failed: boolean;
}

/** The latest answers to one query. */
export interface QueryReading {
  /** When the latest was asked for. */
  at: number;
  /** The value of each series, or why there is none. */
  answer: number[] | string;
  /** How many answers in a row were beyond the threshold. */
  breaches: number;
}

/** What the controller has seen beside the roll-out's own objects. */
export interface VerdictInputs {
  jobEnds?: readonly JobPodEnd[];
  /** Whether a job still has a pod that has not ended. */
  isJobRunning?(job: string): boolean;
  /** By the `key` of each query. */
  readings?: ReadonlyMap<string, QueryReading>;
}

/** The part of each that a status keeps. */
export function recordVerdicts(results: readonly VerdictResult[]) {
  return results.map(({ name, state, message }) => ({ name, state, message }));
}
