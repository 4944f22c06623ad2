// Judges the active revision. A canary fails on one node; here a fleet's own faults must be told from the version's.
import { toTimestamp, type Node, type Pod } from '../../kube';
import type { ReplicaSet } from '../api/kinds';
import { UPDATE_FAILED } from '../api/names';
import type { RevisionRecord } from '../api/statusSchemas';
import type { CanaryEvidence } from '../api/waveSchemas';
import { causeOf, type Cause } from '../conditions';
import type { Observed } from '../fleet/observe';
import { isSettled, nodeNames, type Slot } from '../fleet/surveyFleet';
import { readinessChangedAt } from '../pods/podState';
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
import { examinePod, type Complaint } from './examinePod';
import { judgeNodes, MOST_SUSPECTS, type NodeRuling } from './nodeVerdicts';
import { isQueriedAsActive, judgeQuery, queryKey } from './queryVerdict';

/** How long after an update is complete its nodes are still held to their baselines. */
export const AFTER_WATCH = 10 * 60_000;
/** At any time, a version whose pods are broken on this share of the nodes has failed. */
const EPIDEMIC = 1 / 4;
const NODES_PER_PARDON = 10;

/** The active revision, and its nodes. */
export interface Tenure {
  replicaSet: ReplicaSet;
  revision: RevisionRecord;
  slots: readonly Slot[];
}

/** What follows for the active revision. */
export interface UpdateVerdict {
  evidence: CanaryEvidence;
  failure?: Cause;
  /** Updated nodes that have a ready pod and yet may be broken. They count against the budget. */
  doubts: { node: string; why: string }[];
  deadline?: number;
}

const watchEnds = ({ completedAt }: RevisionRecord) =>
  completedAt ? Date.parse(completedAt) + AFTER_WATCH : Infinity;

/** Whether a change on a node may still be put down to the revision that it got. */
export function isWatched(revision: RevisionRecord, now: number): boolean {
  const { failure } = revision;
  const at = failure ? Math.min(now, Date.parse(failure.time)) : now;
  return at < watchEnds(revision);
}

/** What is on record. A retry starts the clocks again, but forgives no loss. */
function recordOf({ replicaSet: { status }, revision }: Tenure) {
  const { evidence, conditions } = status ?? {};
  const stopped = causeOf(conditions, UPDATE_FAILED);
  const stored: Partial<CanaryEvidence> =
    evidence?.revision === revision.number
      ? evidence
      : { baselines: stopped && evidence?.baselines };
  if (stored.revision !== undefined) return { stored, stopped };
  const { reason, message = '' } = revision.failure ?? {};
  return { stored, stopped: reason ? { reason, message } : undefined };
}

/**
 * In a large fleet some node reboots during any update. A stop is lifted when its nodes recover
 * under the same version, but not so often that one which crashes nodes could walk through them.
 */
function isPardonable(
  stopped: Cause,
  { rulings, updated, withdrawn }: Findings,
  pardons: number,
) {
  const ruling = rulings.find(({ reason }) => reason === stopped.reason);
  return (
    ruling?.troubled.size === 0 &&
    withdrawn.length === 0 &&
    (pardons + 1) * NODES_PER_PARDON <= updated.length
  );
}

/** A failure outlasts its cause while there are nodes left to protect from it. */
function conclude(
  { stored, stopped }: ReturnType<typeof recordOf>,
  findings: Findings,
  found: Cause | undefined,
) {
  const { pardons } = stored;
  if (found) return { failure: stopped ?? found, pardons };
  const isNeeded = findings.hasMoreToDo || findings.spared.length > 0;
  if (!stopped || !isNeeded) return { pardons };
  return isPardonable(stopped, findings, pardons ?? 0)
    ? { pardons: (pardons ?? 0) + 1 }
    : { failure: stopped, pardons };
}

interface Findings {
  /** By node, the pods that are broken. */
  broken: Map<string, Complaint>;
  rulings: NodeRuling[];
  baselines: ReadonlyMap<Node, Baseline>;
  updated: readonly Slot[];
  hasMoreToDo: boolean;
  /** The nodes that have the last good revision in place of this one, or are about to. */
  spared: readonly string[];
  /** The suspects among those. That they recover says nothing for this revision. */
  withdrawn: NodeRuling['suspects'];
}

/** How many nodes an update may have broken before it has failed. */
function tolerance(
  { strategy }: Observed,
  { revision, slots }: Tenure,
  { updated, hasMoreToDo }: Findings,
): number {
  const budget = resolveCount(strategy.maxUnavailable, slots.length);
  const during = hasMoreToDo ? Math.min(budget, updated.length / 2) : 0;
  const enough = revision.completedAt ? Math.max(1, budget) + 1 : during;
  return Math.min(Math.max(1, Math.ceil(enough)), MOST_SUSPECTS) - 1;
}

function findFailure(observed: Observed, tenure: Tenure, findings: Findings) {
  const { broken, rulings, baselines } = findings;
  const wereWell = new Set(
    nodeNames(
      findings.updated.filter(
        ({ node }) =>
          broken.has(node.metadata.name) &&
          !baselines.get(node)?.problems.includes(AGENT_DOWN),
      ),
    ),
  );
  const blamed = new Map<string, Cause>([
    ...[...broken].filter(([node]) => wereWell.has(node)),
    ...rulings.flatMap(({ guilty, reason }) =>
      guilty.map(
        ({ node, trouble }) =>
          [node, { reason, message: `Node ${node} ${trouble}` }] as const,
      ),
    ),
  ]);
  const total = tenure.slots.length;
  const isEpidemic =
    broken.size >= Math.min(total, Math.max(2, total * EPIDEMIC));
  if (!isEpidemic && blamed.size <= tolerance(observed, tenure, findings)) {
    return undefined;
  }
  const all = new Map([...broken, ...blamed]);
  const [first] = [...all].sort(([a], [b]) => (a < b ? -1 : 1));
  if (!first) return undefined;
  const [, { reason, message }] = first;
  const others =
    all.size > 1 ? `, with trouble on ${countNodes(all.size)} in all` : '';
  return { reason, message: message + others };
}

/** A loss takes a kubelet some time to report, so a node with devices does not give way to the next at once. */
function settlesAt({ strategy }: Observed, pod: Pod, baseline?: Baseline) {
  const { settle, verdicts } = strategy.safeguards;
  const hasDevices = Object.keys(baseline?.resources ?? {}).length > 0;
  if (!settle || !verdicts.resources || !hasDevices) return -Infinity;
  // The time is in whole seconds, so half of one is as near as can be.
  return Date.parse(readinessChangedAt(pod)) + settle + 500;
}

function findDoubts(
  observed: Observed,
  { updated, baselines, rulings }: Findings,
  shaky: ReadonlySet<string>,
) {
  const troubles = new Map(rulings.flatMap(({ troubled }) => [...troubled]));
  const times: number[] = [];
  const doubts = updated.filter(isSettled).flatMap(({ node: object, pod }) => {
    const node = object.metadata.name;
    const until = pod ? settlesAt(observed, pod, baselines.get(object)) : 0;
    times.push(until);
    const why =
      troubles.get(node) ??
      (shaky.has(node) && 'has a pod that has just restarted');
    if (why) return [{ node, why }];
    const watching = { node, why: 'is being watched for a loss of devices' };
    return observed.now < until ? [watching] : [];
  });
  return { doubts, times };
}

function askQueries(observed: Observed, { revision }: Tenure) {
  const { daemonSet, strategy, verdictInputs, now } = observed;
  if (!isQueriedAsActive(daemonSet, revision)) return [];
  return (strategy.safeguards.verdicts.prometheus ?? []).map(rule => {
    const reading = verdictInputs?.readings?.get(
      queryKey(rule, revision.number),
    );
    return judgeQuery(rule, reading, { since: revision.startedAt, now });
  });
}

function examinePods(observed: Observed, { slots }: Tenure, since: string) {
  const examined = slots.map(slot => ({
    node: slot.node.metadata.name,
    ...examinePod(observed, slot, Date.parse(since)),
  }));
  return {
    broken: new Map(
      examined.flatMap(({ node, complaint }) =>
        complaint ? [[node, complaint] as const] : [],
      ),
    ),
    shaky: new Set(examined.filter(e => e.isShaky).map(({ node }) => node)),
    deadlines: examined.flatMap(({ deadlines }) => deadlines),
  };
}

function examineNodes(
  observed: Observed,
  { revision, slots }: Tenure,
  stored: Partial<CanaryEvidence>,
) {
  const { strategy, now } = observed;
  const watched = isWatched(revision, now) ? slots : [];
  const baselines = noteUpdateBaselines(observed, watched, stored.baselines);
  const others = slots.filter(isUntouched);
  const updated = watched.filter(
    slot => !isUntouched(slot) && baselines.has(slot.node),
  );
  const rulings = judgeNodes(strategy.safeguards.verdicts, {
    slots: updated,
    others,
    baselines,
    suspects: stored.suspects ?? [],
    startedAt: revision.startedAt,
    since: new Date(0).toISOString(),
    now,
  });
  const hasMoreToDo = others.some(({ health }) => health !== 'excused');
  const spared = nodeNames(
    slots.filter(
      ({ standIn, content, health }) =>
        standIn && content !== 'current' && health !== 'excused',
    ),
  );
  const withdrawn = (stored.suspects ?? []).filter(
    ({ node, verdict }) =>
      spared.includes(node) &&
      !rulings.some(each => each.name === verdict && each.troubled.has(node)),
  );
  return { baselines, updated, rulings, hasMoreToDo, spared, withdrawn };
}

/**
 * Says whether the active revision has failed. While it has nodes left to update, a failure stands
 * until a person acts. With none left there is nothing to stop, and it lasts as long as its cause.
 */
export function judgeUpdate(observed: Observed, tenure: Tenure): UpdateVerdict {
  const { now } = observed;
  const { revision } = tenure;
  const record = recordOf(tenure);
  const { stored } = record;
  const { judgedSince = toTimestamp(now), overruled = [] } = stored;
  const isHeeded = ({ name }: { name: string }) => !overruled.includes(name);
  const { broken, shaky, deadlines } = examinePods(
    observed,
    tenure,
    judgedSince,
  );
  const nodes = examineNodes(observed, tenure, stored);
  const rulings = nodes.rulings.filter(isHeeded);
  const findings = { ...nodes, rulings, broken };
  const queries = askQueries(observed, tenure).filter(isHeeded);
  const breach = queries.find(({ state }) => state === 'Tripped');
  const found =
    findFailure(observed, tenure, findings) ??
    (breach && { reason: breach.reason, message: breach.message });
  const { failure, pardons } = conclude(record, findings, found);
  const { doubts, times } = findDoubts(observed, findings, shaky);
  const suspects = [
    ...rulings.flatMap(each => each.suspects),
    ...nodes.withdrawn,
  ];
  const said = [...rulings, ...queries].map(({ name, state, message }) => ({
    name,
    state,
    message,
  }));
  const past = (stored.verdicts ?? []).filter(
    ({ name }) => !said.some(each => each.name === name),
  );
  return {
    failure,
    doubts,
    evidence: {
      ...stored,
      revision: revision.number,
      wave: stored.wave ?? 1,
      judgedSince,
      pardons,
      verdicts: [...said, ...past],
      suspects: suspects.length ? suspects : undefined,
      baselines: isWatched(revision, now)
        ? packBaselines(nodes.baselines)
        : stored.baselines,
    },
    deadline: nextDeadline(
      [
        ...deadlines,
        ...times,
        ...rulings.flatMap(({ deadline }) => deadline ?? []),
        suspects.length ? watchEnds(revision) : undefined,
      ],
      now,
    ),
  };
}
