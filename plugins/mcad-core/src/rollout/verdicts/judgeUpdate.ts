// Judges the active revision. A canary fails on one node; here a fleet's own faults must be told from the version's.
import { toTimestamp } from '../../kube';
import { UPDATE_FAILED } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import type { CanaryEvidence } from '../api/waveSchemas';
import { causeOf, toCause, type RolloutCause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { isSettled, nodeNames, type Slot } from '../fleet/slots';
import { unlessEmpty } from '../ordering';
import { readinessChangedAt } from '../pods/podState';
import { evidenceOf, type KeptRevision } from '../revisions/replicaSets';
import { nextDeadline } from '../snapshot';
import { resolveCount } from '../strategy';
import { countNodes } from '../wording';
import {
  AGENT_DOWN,
  isUntouched,
  noteUpdateBaselines,
  packBaselines,
  type Baseline,
} from './baselines';
import { examinePods } from './examinePods';
import { recordVerdicts } from './findings';
import { judgeNodes, MOST_SUSPECTS } from './nodeVerdicts';
import { isQueriedAsActive, judgeQueries } from './queryVerdict';

/** How long after an update is complete its nodes are still held to their baselines. */
export const AFTER_WATCH = 10 * 60_000;
/** At any time, a version whose pods are broken on this share of the nodes has failed. */
const EPIDEMIC = 1 / 4;
const NODES_PER_PARDON = 10;

const watchEnds = ({ completedAt }: RevisionRecord) =>
  completedAt ? Date.parse(completedAt) + AFTER_WATCH : Infinity;

/** Whether a change on a node may still be put down to the revision that it got. */
export function isWatched(revision: RevisionRecord, now: number): boolean {
  const { failure } = revision;
  const at = failure ? Math.min(now, Date.parse(failure.time)) : now;
  return at < watchEnds(revision);
}

/** The active revision, and its nodes. */
type ActiveRevision = KeptRevision & { slots: readonly Slot[] };

/** What is on record. A retry starts the clocks again, but forgives no loss. */
function recordOf(active: ActiveRevision): {
  stored: Partial<CanaryEvidence>;
  stopped?: RolloutCause;
} {
  const { evidence, conditions } = active.replicaSet.status ?? {};
  const stopped = causeOf(conditions, UPDATE_FAILED);
  const stored = evidenceOf(active);
  if (stored) return { stored, stopped };
  const baselines = stopped && evidence?.baselines;
  return { stored: { baselines }, stopped: toCause(active.revision.failure) };
}

/** What an update's pods and nodes show, beside what is on record. */
type UpdateFindings = ReturnType<typeof examine>;

function examine(observed: Observed, active: ActiveRevision) {
  const { strategy, now } = observed;
  const { revision, slots } = active;
  const { stored, stopped } = recordOf(active);
  const { judgedSince = toTimestamp(now), suspects = [] } = stored;
  const watched = isWatched(revision, now) ? slots : [];
  const baselines = noteUpdateBaselines(observed, watched, stored.baselines);
  const others = slots.filter(isUntouched);
  const updated = watched.filter(s => !isUntouched(s) && baselines.has(s.node));
  const all = judgeNodes(strategy.safeguards.verdicts, {
    slots: updated,
    others,
    baselines,
    suspects,
    startedAt: revision.startedAt,
    since: new Date(0).toISOString(),
    now,
  });
  const spared = nodeNames(
    slots.filter(
      s => s.standIn && s.content !== 'current' && s.health !== 'excused',
    ),
  );
  const isTroubled = (verdict: string, node: string) =>
    all.some(each => each.name === verdict && each.troubled.has(node));
  return {
    ...active,
    ...examinePods(observed, slots, Date.parse(judgedSince)),
    stored,
    stopped,
    judgedSince,
    baselines,
    updated,
    results: all.filter(({ name }) => !stored.overruled?.includes(name)),
    hasMoreToDo: others.some(({ health }) => health !== 'excused'),
    /** The nodes that have the last good revision in place of this one, or are about to. */
    spared,
    /** The suspects among those. That they recover says nothing for this revision. */
    withdrawn: suspects.filter(
      ({ node, verdict }) =>
        spared.includes(node) && !isTroubled(verdict, node),
    ),
  };
}

/** How many nodes an update may have broken before it has failed. */
function tolerance({ strategy }: Observed, findings: UpdateFindings): number {
  const { revision, slots, updated, hasMoreToDo } = findings;
  const budget = resolveCount(strategy.maxUnavailable, slots.length);
  const during = hasMoreToDo ? Math.min(budget, updated.length / 2) : 0;
  const enough = revision.completedAt ? Math.max(1, budget) + 1 : during;
  return Math.min(Math.max(1, Math.ceil(enough)), MOST_SUSPECTS) - 1;
}

function findFailure(observed: Observed, findings: UpdateFindings) {
  const { broken, results, baselines, updated, slots } = findings;
  const blamed = new Map<string, RolloutCause>();
  for (const { node, name } of updated) {
    const cause = broken.get(name);
    if (cause && !baselines.get(node)?.problems.includes(AGENT_DOWN))
      blamed.set(name, cause);
  }
  for (const { overdue, reason } of results) {
    for (const { node, trouble } of overdue)
      blamed.set(node, { reason, message: `Node ${node} ${trouble}` });
  }
  const epidemic = Math.min(slots.length, Math.max(2, slots.length * EPIDEMIC));
  if (broken.size < epidemic && blamed.size <= tolerance(observed, findings))
    return undefined;
  const all = new Map([...broken, ...blamed]);
  const first = all.get([...all.keys()].sort()[0] ?? '');
  const others =
    all.size > 1 ? `, with trouble on ${countNodes(all.size)} in all` : '';
  return first && { reason: first.reason, message: first.message + others };
}

/**
 * A failure outlasts its cause while there are nodes left to protect from it. But in a large fleet
 * some node reboots during any update, so a stop is lifted when its nodes recover under the same
 * version, though not so often that one which crashes nodes could walk through them.
 */
function conclude(findings: UpdateFindings, found: RolloutCause | undefined) {
  const { stopped, results, updated, withdrawn } = findings;
  const { pardons } = findings.stored;
  if (found) return { failure: stopped ?? found, pardons };
  const isNeeded = findings.hasMoreToDo || findings.spared.length > 0;
  if (!stopped || !isNeeded) return { pardons };
  const result = results.find(({ reason }) => reason === stopped.reason);
  const hasRecovered = result?.troubled.size === 0 && withdrawn.length === 0;
  const next = (pardons ?? 0) + 1;
  return hasRecovered && next * NODES_PER_PARDON <= updated.length
    ? { pardons: next }
    : { failure: stopped, pardons };
}

/** A loss takes a kubelet some time to report, so a node with devices does not give way to the next at once. */
function settlesAt({ strategy }: Observed, { pod }: Slot, baseline?: Baseline) {
  const { settle, verdicts } = strategy.safeguards;
  const isWatching = pod && settle && verdicts.resources && baseline;
  if (!isWatching || !Object.keys(baseline.resources).length) return -Infinity;
  // The time is in whole seconds, so half of one is as near as can be.
  return Date.parse(readinessChangedAt(pod)) + settle + 500;
}

/** The updated nodes that have a ready pod and yet may be broken. They count against the budget. */
function findDoubts(observed: Observed, findings: UpdateFindings) {
  const { updated, baselines, results, shaky } = findings;
  const troubles = new Map(results.flatMap(({ troubled }) => [...troubled]));
  return updated.filter(isSettled).flatMap(slot => {
    const until = settlesAt(observed, slot, baselines.get(slot.node));
    const trouble =
      troubles.get(slot.name) ||
      (shaky.has(slot.name) && 'has a pod that has just restarted') ||
      (observed.now < until && 'is being watched for a loss of devices');
    return trouble ? { node: slot.name, trouble, until } : [];
  });
}

function askQueries(observed: Observed, { revision, stored }: UpdateFindings) {
  const { daemonSet, strategy, verdictInputs, now } = observed;
  if (!isQueriedAsActive(daemonSet, revision)) return [];
  const facts = { ...verdictInputs, since: revision.startedAt, now };
  return judgeQueries(
    strategy.safeguards.verdicts,
    revision.number,
    0,
    facts,
  ).filter(({ name }) => !stored.overruled?.includes(name));
}

/**
 * Says whether the active revision has failed. While it has nodes left to update, a failure stands
 * until a person acts. With none left there is nothing to stop, and it lasts as long as its cause.
 */
export function judgeUpdate(observed: Observed, active: ActiveRevision) {
  const { now } = observed;
  const findings = examine(observed, active);
  const { revision, stored, results, withdrawn, judgedSince } = findings;
  const queries = askQueries(observed, findings);
  const breach = toCause(queries.find(({ state }) => state === 'Tripped'));
  const found = findFailure(observed, findings) ?? breach;
  const { failure, pardons } = conclude(findings, found);
  const doubts = findDoubts(observed, findings);
  const suspects = [...results.flatMap(each => each.suspects), ...withdrawn];
  const said = recordVerdicts([...results, ...queries]);
  const past = stored.verdicts?.filter(v => !said.some(s => s.name === v.name));
  const evidence: CanaryEvidence = {
    ...stored,
    revision: revision.number,
    wave: stored.wave ?? 1,
    judgedSince,
    pardons,
    verdicts: [...said, ...(past ?? [])],
    suspects: unlessEmpty(suspects),
    baselines: isWatched(revision, now)
      ? packBaselines(findings.baselines)
      : stored.baselines,
  };
  const deadline = nextDeadline(
    now,
    findings.deadlines,
    doubts.map(({ until }) => until),
    results.map(each => each.deadline),
    suspects.length ? watchEnds(revision) : undefined,
  );
  return { failure, doubts, evidence, deadline };
}
