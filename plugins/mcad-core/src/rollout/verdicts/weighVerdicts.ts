import { toTimestamp, trueCondition } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { CANARY_FAILED } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import type { CanaryEvidence } from '../api/waveSchemas';
import { conditionsFor } from '../canary/canaryConditions';
import type { Cause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { isSettled, type Fleet, type Slot } from '../fleet/surveyFleet';
import { nextDeadline } from '../snapshot';
import { noteCanaryBaselines, packBaselines } from './baselines';
import type { Ruling } from './findings';
import { judgeJobs } from './jobVerdict';
import { judgeNodes } from './nodeVerdicts';
import { judgeQuery, queryKey } from './queryVerdict';
import type { Verdicts } from './safeguards';

/** One wave of a canary. */
export interface Hearing {
  replicaSet: ReplicaSet;
  revision: RevisionRecord;
  wave: number;
  fleet: Fleet;
  /** A person has lifted an automatic pause. */
  isResumed: boolean;
}

/** What follows from all of a canary's verdicts. */
export interface Weighed {
  evidence?: CanaryEvidence;
  failure?: Cause;
  pause?: Cause;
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
  rules: Verdicts,
  { replicaSet, revision, wave, fleet }: Hearing,
  stored: Partial<CanaryEvidence>,
) {
  const { now, verdictInputs, strategy } = observed;
  const slots = fleet.slots.filter(slot => slot.replicaSet === replicaSet);
  const ofWave = stored.wave === wave ? stored : {};
  const isReady = slots.length > 0 && slots.every(isSettled);
  const others = fleet.slots.filter(slot => slot.replicaSet !== replicaSet);
  // With `OnDelete` any node may be next, and is known only once its pod is gone.
  const candidates = strategy.onDelete
    ? others.map(slot => asCandidate(slot, replicaSet))
    : [];
  const watched =
    rules.nodeHealth || rules.resources ? [...slots, ...candidates] : [];
  return {
    ...verdictInputs,
    slots,
    others,
    baselines: noteCanaryBaselines(observed, watched, stored.baselines),
    suspects: stored.suspects ?? [],
    stored: ofWave.jobs,
    startedAt: revision.startedAt,
    since: ofWave.since ?? (isReady ? new Date(now).toISOString() : undefined),
    waves: strategy.canary?.waves?.length ?? 1,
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

/** After a resume nothing pauses the canary, so a verdict that would do so holds the wave. */
function afterResume(ruling: Ruling, overruled: string[]): Ruling {
  const { name, state, action, message } = ruling;
  if (state !== 'Tripped' || action !== 'Pause' || overruled.includes(name)) {
    return ruling;
  }
  return {
    ...ruling,
    state: 'Waiting',
    message: `${message}. The resume did not overrule this: fail or promote the canary, or remove the verdict`,
  };
}

function hear(
  observed: Observed,
  rules: Verdicts,
  hearing: Hearing,
  stored: Partial<CanaryEvidence>,
) {
  const { revision, wave } = hearing;
  const facts = gather(observed, rules, hearing, stored);
  const onNodes = judgeNodes(rules, facts);
  const onJobs = rules.jobFailures ? [judgeJobs(rules.jobFailures, facts)] : [];
  const onQueries = (rules.prometheus ?? []).map(rule => {
    const key = queryKey(rule, revision.number, wave);
    return judgeQuery(rule, facts.readings?.get(key), facts);
  });
  // What paused the canary stays on record until a person has seen it.
  const latched = (ruling: Ruling): Ruling => {
    const before = stored.verdicts?.find(({ name }) => name === ruling.name);
    const isLatched =
      before?.state === 'Tripped' &&
      (!hearing.isResumed || ruling.state === 'Tripped');
    return isLatched ? { ...ruling, ...before } : ruling;
  };
  const overruled = hearing.isResumed ? overruledIn(stored) : undefined;
  const rulings = [...onNodes, ...onJobs, ...onQueries]
    .map(latched)
    .map(each => (overruled ? afterResume(each, overruled) : each));
  const suspects = onNodes.flatMap(each => each.suspects);
  const evidence: CanaryEvidence = {
    revision: revision.number,
    wave,
    since: facts.since,
    judgedSince: stored.judgedSince ?? toTimestamp(facts.now),
    verdicts: rulings.map(({ name, state, message }) => ({
      name,
      state,
      message,
    })),
    overruled: overruled?.length ? overruled : undefined,
    suspects: suspects.length ? suspects : undefined,
    jobs: onJobs[0]?.jobs,
    baselines: packBaselines(facts.baselines),
  };
  return { rulings, evidence };
}

/** Applies the verdicts. Both loops do, so that one which is about to be stored already holds the wave. */
export function weighVerdicts(observed: Observed, hearing: Hearing): Weighed {
  const rules = observed.strategy.safeguards.verdicts;
  const { replicaSet, revision, isResumed } = hearing;
  const kept = replicaSet.status?.evidence;
  const stored = kept?.revision === revision.number ? kept : undefined;
  if (trueCondition(conditionsFor(replicaSet, revision), CANARY_FAILED)) {
    return { evidence: stored };
  }
  const { rulings, evidence } = hear(observed, rules, hearing, stored ?? {});
  const tripped = (action: Ruling['action']) => {
    const found = rulings.find(
      each => each.state === 'Tripped' && each.action === action,
    );
    return found && { reason: found.reason, message: found.message };
  };
  return {
    evidence,
    failure: tripped('Fail'),
    pause: isResumed ? undefined : tripped('Pause'),
    hold: rulings.find(({ state }) => state === 'Waiting')?.message,
    deadline: nextDeadline(
      rulings.map(({ deadline }) => deadline),
      observed.now,
    ),
  };
}
