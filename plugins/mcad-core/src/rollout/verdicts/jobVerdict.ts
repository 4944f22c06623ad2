import { hasPodEnded, toTimestamp, trueCondition, type Pod } from '../../kube';
import type { CanaryEvidence, VerdictRules } from '../api/waveSchemas';
import type { Slot } from '../fleet/slots';
import { groupBy, orderBy } from '../ordering';
import { containerStatusesOf } from '../pods/podState';
import { shortDigest, splitDigests } from '../revisions/naming';
import { failsMoreOften, type Tally } from './failureTest';
import type { JobPodEnd, VerdictInputs, VerdictResult } from './findings';

type JobCounts = NonNullable<CanaryEvidence['jobs']>;

/** New counts that change no verdict are stored no more often than this. */
const COUNTING_PERIOD = 15_000;
const MOST_REMEMBERED = 1000;

/** The two groups of nodes, and the counts on record. */
export interface JobFacts extends VerdictInputs {
  slots: readonly Pick<Slot, 'node'>[];
  others: readonly Pick<Slot, 'node'>[];
  stored?: JobCounts;
  since?: string;
  waves: number;
  now: number;
}

/** The kubelet's reasons for ending a pod that did nothing wrong. */
const DISRUPTIONS = /^(Evicted|Preempting|Terminated|NodeShutdown|OutOf.*)$/;

/** How a job's pod ended, if it did so by itself. `now` stands in for a missing time. */
export function jobPodEnd(
  pod: Pod,
  job: string,
  now: number,
): JobPodEnd | undefined {
  const { metadata, spec, status = {} } = pod;
  const wasDisrupted =
    metadata.deletionTimestamp ||
    trueCondition(status.conditions, 'DisruptionTarget') ||
    DISRUPTIONS.test(status.reason ?? '');
  if (!hasPodEnded(pod) || !spec.nodeName || wasDisrupted) return undefined;
  const finishedAt = containerStatusesOf(pod)
    .flatMap(each => each.state?.terminated?.finishedAt ?? [])
    .sort()
    .at(-1);
  return {
    job,
    pod: metadata.uid,
    node: spec.nodeName,
    startedAt: Date.parse(status.startTime ?? metadata.creationTimestamp),
    endedAt: finishedAt ? Date.parse(finishedAt) : now,
    failed: status.phase === 'Failed',
  };
}

/**
 * A job is one case, on one node: that of its first pod to fail, or else of any of its pods, by
 * lot. Counting it as updated if any pod was would fill that group with large jobs, which fail more.
 */
function casesOf({ jobEnds = [], isJobRunning }: JobFacts, since: number) {
  const ends = jobEnds.filter(({ startedAt }) => startedAt >= since);
  return [...groupBy(ends, ({ job }) => job)].flatMap(([job = '', pods]) => {
    const [chosen] = orderBy(pods, ({ failed, endedAt, pod }) => [
      !failed,
      failed ? endedAt : 0,
      pod,
    ]);
    if (!chosen || (!chosen.failed && isJobRunning?.(job))) return [];
    const endedAt = chosen.failed
      ? chosen.endedAt
      : pods.reduce((last, each) => Math.max(last, each.endedAt), 0);
    return [{ ...chosen, endedAt }];
  });
}

function added(
  tally: Tally,
  cases: JobPodEnd[],
  slots: readonly Pick<Slot, 'node'>[],
) {
  const nodes = new Set(slots.map(({ node }) => node.metadata.name));
  const there = cases.filter(({ node }) => nodes.has(node));
  const failed = there.filter(each => each.failed).length;
  return {
    failed: tally.failed + failed,
    succeeded: tally.succeeded + there.length - failed,
  };
}

/** Adds the jobs that are not yet counted. Those too old to be remembered lie below the floor. */
function count(stored: JobCounts, facts: JobFacts, since: number): JobCounts {
  const remembered = splitDigests(stored.counted);
  const known = new Set(remembered);
  const floor = stored.floor ? Date.parse(stored.floor) : 0;
  const cases = casesOf(facts, since)
    .filter(each => each.endedAt > floor)
    .map(each => ({ ...each, digest: shortDigest(each.job) }));
  const fresh = orderBy(
    cases.filter(({ digest }) => !known.has(digest)),
    each => [each.endedAt, each.digest],
  );
  if (fresh.length === 0) return stored;
  const all = [...remembered, ...fresh.map(({ digest }) => digest)];
  const forgotten = new Set(all.slice(0, -MOST_REMEMBERED));
  const raised = cases
    .filter(({ digest }) => forgotten.has(digest))
    .reduce((last, { endedAt }) => Math.max(last, endedAt), floor);
  return {
    updated: added(stored.updated, fresh, facts.slots),
    others: added(stored.others, fresh, facts.others),
    countedAt: toTimestamp(facts.now),
    counted: all.slice(-MOST_REMEMBERED).join(''),
    floor: raised ? new Date(raised).toISOString() : undefined,
  };
}

const share = ({ failed, succeeded }: Tally) =>
  `${failed} of ${failed + succeeded}`;

/** Trips when the jobs that started in this wave fail clearly more often on updated nodes. */
export function judgeJobs(
  { action, minCases }: NonNullable<VerdictRules['jobFailures']>,
  facts: JobFacts,
): VerdictResult & { jobs?: JobCounts } {
  const { since, waves, now } = facts;
  const about = { name: 'jobFailures', reason: 'JobsFailing', action };
  const passing = {
    ...about,
    state: 'Passing',
    message: 'Jobs do not fail clearly more often on updated nodes',
  } as const;
  if (!since) return passing;
  const none = { failed: 0, succeeded: 0 };
  const stored = facts.stored ?? {
    updated: none,
    others: none,
    countedAt: toTimestamp(now),
    counted: '',
  };
  // A pod's start is given in whole seconds.
  const start = Date.parse(toTimestamp(Date.parse(since)));
  const jobs = count(stored, facts, start);
  if (failsMoreOften(jobs.updated, jobs.others, { minCases, waves })) {
    const message = `${share(jobs.updated)} jobs failed on updated nodes, and ${share(jobs.others)} on the others`;
    return { ...about, state: 'Tripped', message, jobs };
  }
  const dueAt = Date.parse(stored.countedAt) + COUNTING_PERIOD;
  return jobs === stored || now >= dueAt
    ? { ...passing, jobs }
    : { ...passing, jobs: stored, deadline: dueAt };
}
