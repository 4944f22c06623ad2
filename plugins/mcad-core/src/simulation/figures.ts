// What a replay comes to: use, waits and preemptions. Reports give their times in seconds.
import { readWrapper, totalPods, totalRequests } from '../appwrapper/model';
import { type Node } from '../kube';
import { addResources, isUsable, toResourceList } from '../placement';
import type { QueueSettings } from '../workloads/context';
import { allocatableOf } from '../workloads/nodeCapacity';
import { SIMULATION_START } from './objects';
import { replay, type JobOutcome, type Scenario } from './replay';

/** Time in the queue, of the jobs that got to their end. */
export interface WaitFigures {
  meanSeconds: number;
  medianSeconds: number;
  p95Seconds: number;
  longestSeconds: number;
}

/** One job of a simulation. Its times are counted from the simulation's start. */
interface JobFigures {
  namespace: string;
  name: string;
  result: JobOutcome['result'];
  submittedSeconds: number;
  startedSeconds?: number;
  endedSeconds?: number;
  waitedSeconds?: number;
  preemptions: number;
  /** For one that is left `Waiting`. */
  reason?: string;
  message?: string;
}

/** What one replay comes to. */
export interface ReplayFigures {
  /** From the first submission to the last end. */
  spanSeconds: number;
  /** For each resource that jobs request, the part of it that they held over the span, from 0 to 1. */
  use: Record<string, number>;
  waits?: WaitFigures;
  /** The jobs by their pods and total demand, those with the most pods first. */
  sizes: {
    pods: number;
    demand: Record<string, string>;
    jobs: number;
    waits?: WaitFigures;
  }[];
  preemptions: number;
  /** Run time that preemptions threw away. */
  lostSeconds: number;
  results: Record<JobOutcome['result'], number>;
  jobs: JobFigures[];
}

const podSetsOf = ({ job }: JobOutcome) => readWrapper(job.object).podSets;
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const ranFor = (attempts: JobOutcome['attempts']) =>
  sum(attempts.map(({ start, end }) => end - start));

/** All its time in the queue, also after a preemption. Undefined for one that is left there. */
export function waitOf({
  job,
  attempts,
  result,
}: JobOutcome): number | undefined {
  const end = attempts.at(-1)?.end;
  return end === undefined || result === 'Waiting'
    ? undefined
    : end - job.submitAt - ranFor(attempts);
}

/** Undefined when none of these jobs got to its end. Percentiles are by nearest rank. */
export function waitFigures(
  outcomes: readonly JobOutcome[],
): WaitFigures | undefined {
  const waits = outcomes
    .flatMap(outcome => waitOf(outcome) ?? [])
    .sort((a, b) => a - b);
  if (waits.length === 0) return undefined;
  const rank = (part: number) =>
    (waits[Math.ceil(part * waits.length) - 1] ?? 0) / 1000;
  return {
    meanSeconds: Math.round(sum(waits) / waits.length) / 1000,
    medianSeconds: rank(0.5),
    p95Seconds: rank(0.95),
    longestSeconds: rank(1),
  };
}

/** The part of each resource that running jobs held between two times. */
export function useBetween(
  outcomes: readonly JobOutcome[],
  nodes: readonly Node[],
  { from, until }: { from: number; until: number },
): Record<string, number> {
  const capacity = new Map<string, bigint>();
  for (const node of nodes.filter(isUsable))
    addResources(capacity, allocatableOf(node));
  const held = new Map<string, bigint>();
  for (const outcome of outcomes) {
    const spans = outcome.attempts.map(({ start, end }) =>
      Math.max(0, Math.min(end, until) - Math.max(start, from)),
    );
    addResources(
      held,
      totalRequests(podSetsOf(outcome)),
      Math.round(sum(spans)),
    );
  }
  held.delete('pods');
  return Object.fromEntries(
    [...held].map(([resource, amount]) => [
      resource,
      Number(amount) / Number(capacity.get(resource)) / (until - from) || 0,
    ]),
  );
}

function jobFigures(outcome: JobOutcome): JobFigures {
  const { job, attempts, result, preemptions, waiting } = outcome;
  const { name, namespace = '' } = job.object.metadata;
  const seconds = (time?: number) => time && (time - SIMULATION_START) / 1000;
  const wait = waitOf(outcome);
  return {
    ...{ namespace, name, result, preemptions },
    submittedSeconds: seconds(job.submitAt) ?? 0,
    startedSeconds: seconds(attempts[0]?.start),
    endedSeconds:
      wait === undefined ? undefined : seconds(attempts.at(-1)?.end),
    waitedSeconds: wait && wait / 1000,
    reason: waiting?.reason,
    message: waiting?.message,
  };
}

function sizesOf(outcomes: readonly JobOutcome[]): ReplayFigures['sizes'] {
  const sized = outcomes.map(outcome => {
    const podSets = podSetsOf(outcome);
    const { pods: _, ...demand } = toResourceList(totalRequests(podSets));
    return { outcome, size: { pods: totalPods(podSets), demand } };
  });
  return [...Map.groupBy(sized, ({ size }) => JSON.stringify(size)).values()]
    .flatMap(group =>
      group[0]
        ? {
            ...group[0].size,
            jobs: group.length,
            waits: waitFigures(group.map(({ outcome }) => outcome)),
          }
        : [],
    )
    .sort((a, b) => b.pods - a.pods);
}

/** Replays a scenario, and sums up what came of it. */
export function replayFigures(
  scenario: Scenario,
  settings: Partial<QueueSettings>,
): ReplayFigures {
  const { nodes } = scenario;
  const outcomes = replay(scenario, settings);
  const from = outcomes[0]?.job.submitAt ?? SIMULATION_START;
  const until = outcomes.reduce(
    (last, { attempts }) => Math.max(last, attempts.at(-1)?.end ?? 0),
    from,
  );
  const results = { Completed: 0, TimeLimit: 0, Waiting: 0 };
  for (const { result } of outcomes) results[result] += 1;
  const lost = outcomes.map(({ attempts, preemptions }) =>
    ranFor(attempts.slice(0, preemptions)),
  );
  return {
    spanSeconds: (until - from) / 1000,
    use: useBetween(outcomes, nodes, { from, until }),
    waits: waitFigures(outcomes),
    sizes: sizesOf(outcomes),
    preemptions: sum(outcomes.map(({ preemptions }) => preemptions)),
    lostSeconds: sum(lost) / 1000,
    results,
    jobs: outcomes.map(jobFigures),
  };
}
