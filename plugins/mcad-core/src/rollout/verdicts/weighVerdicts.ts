import { toTimestamp, trueCondition } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED } from '../api/names';
import type { CanaryEvidence } from '../api/waveSchemas';
import { conditionsFor, toCause, type RolloutCause } from '../conditions';
import type { Observed } from '../fleet/observe';
import {
  isSettled,
  slotsOf,
  type RolloutFleet,
  type Slot,
} from '../fleet/slots';
import { unlessEmpty } from '../ordering';
import type { Requests } from '../requests';
import { evidenceOf, type KeptRevision } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import { waveCount, type CanaryStrategy } from '../strategy';
import { noteCanaryBaselines, packBaselines } from './baselines';
import { recordVerdicts, type VerdictResult } from './findings';
import { judgeJobs } from './jobVerdict';
import { judgeNodes } from './nodeVerdicts';
import { judgeQueries } from './queryVerdict';

/** One wave of a canary, on the nodes that it has. */
export interface CanaryWave extends KeptRevision {
  strategy: CanaryStrategy;
  requests: Requests;
  wave: number;
  fleet: RolloutFleet;
}

/** What follows from all of a canary's verdicts. */
export interface WeighedVerdicts {
  evidence?: CanaryEvidence;
  failure?: RolloutCause;
  pause?: RolloutCause;
  /** Why the wave may not end yet. */
  hold?: string;
  deadline?: number;
}

/** Another revision's node, as it would be if the canary took it. */
function asCandidate(slot: Slot, replicaSet: ReplicaSet): Slot {
  const content = slot.content === 'current' ? 'outdated' : slot.content;
  return { ...slot, replicaSet, content };
}

function gather(
  observed: Observed,
  canary: CanaryWave,
  stored: Partial<CanaryEvidence>,
) {
  const { now, verdictInputs, strategy } = observed;
  const { replicaSet, revision, wave, fleet } = canary;
  const { nodeHealth, resources } = strategy.safeguards.verdicts;
  const slots = slotsOf(fleet, replicaSet);
  const ofWave = stored.wave === wave ? stored : {};
  const isReady = slots.length > 0 && slots.every(isSettled);
  const others = fleet.slots.filter(slot => slot.replicaSet !== replicaSet);
  // With `OnDelete` any node may be next, and is known only once its pod is gone.
  const candidates = strategy.onDelete
    ? others.map(slot => asCandidate(slot, replicaSet))
    : [];
  const watched = nodeHealth || resources ? [...slots, ...candidates] : [];
  return {
    ...verdictInputs,
    slots,
    others,
    baselines: noteCanaryBaselines(observed, watched, stored.baselines),
    suspects: stored.suspects ?? [],
    stored: ofWave.jobs,
    startedAt: revision.startedAt,
    since: ofWave.since ?? (isReady ? new Date(now).toISOString() : undefined),
    waves: waveCount(strategy.canary),
    now,
  };
}

/** A resume speaks only for the verdicts that a person could see. */
function overruledIn({
  overruled = [],
  verdicts = [],
}: Partial<CanaryEvidence>) {
  const tripped = verdicts.filter(({ state }) => state === 'Tripped');
  return [...new Set([...overruled, ...tripped.map(({ name }) => name)])];
}

/**
 * What paused the canary stays on record until a person has seen it. After a resume nothing pauses
 * the canary, so a verdict that would do so holds the wave.
 */
function latch(
  given: VerdictResult,
  stored: Partial<CanaryEvidence>,
  isResumed: boolean,
): VerdictResult {
  const before = stored.verdicts?.find(({ name }) => name === given.name);
  const isLatched =
    before?.state === 'Tripped' && (!isResumed || given.state === 'Tripped');
  const result = isLatched ? { ...given, ...before } : given;
  const pauses = result.state === 'Tripped' && result.action === 'Pause';
  if (!isResumed || !pauses || overruledIn(stored).includes(result.name))
    return result;
  const message = `${result.message}. The resume did not overrule this: fail or promote the canary, or remove the verdict`;
  return { ...result, state: 'Waiting', message };
}

/** Applies the verdicts on a canary's nodes, jobs and queries. */
export function weighVerdicts(
  observed: Observed,
  canary: CanaryWave,
): WeighedVerdicts {
  const { now, strategy } = observed;
  const rules = strategy.safeguards.verdicts;
  const { replicaSet, revision, wave } = canary;
  const isResumed = canary.requests.canaryResumed;
  const kept = evidenceOf(canary);
  if (trueCondition(conditionsFor(replicaSet, revision), CANARY_FAILED)) {
    return { evidence: kept };
  }
  const stored: Partial<CanaryEvidence> = kept ?? {};
  const facts = gather(observed, canary, stored);
  const onNodes = judgeNodes(rules, facts);
  const onJobs = rules.jobFailures ? [judgeJobs(rules.jobFailures, facts)] : [];
  const onQueries = judgeQueries(rules, revision.number, wave, facts);
  const results = [...onNodes, ...onJobs, ...onQueries].map(each =>
    latch(each, stored, isResumed),
  );
  const tripped = results.filter(({ state }) => state === 'Tripped');
  const causeTo = (action: VerdictResult['action']) =>
    toCause(tripped.find(each => each.action === action));
  return {
    evidence: {
      revision: revision.number,
      wave,
      since: facts.since,
      judgedSince: stored.judgedSince ?? toTimestamp(now),
      verdicts: recordVerdicts(results),
      overruled: isResumed ? unlessEmpty(overruledIn(stored)) : undefined,
      suspects: unlessEmpty(onNodes.flatMap(each => each.suspects)),
      jobs: onJobs[0]?.jobs,
      baselines: packBaselines(facts.baselines),
    },
    failure: causeTo('Fail'),
    pause: isResumed ? undefined : causeTo('Pause'),
    hold: results.find(({ state }) => state === 'Waiting')?.message,
    deadline: nextDeadline(now, ...results.map(each => each.deadline)),
  };
}
