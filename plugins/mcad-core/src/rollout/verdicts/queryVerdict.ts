import { parseDuration } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import type { RevisionRecord } from '../api/statusSchemas';
import type { VerdictRules } from '../api/waveSchemas';
import { latestRevision } from '../revisions/replicaSets';
import { readStrategy } from '../strategy';
import type { QueryReading, VerdictInputs, VerdictResult } from './findings';

type QueryRule = NonNullable<VerdictRules['prometheus']>[number];

type QueryFacts = VerdictInputs & { since?: string; now: number };

/** How long Prometheus gets to answer. */
export const QUERY_TIMEOUT = 10_000;

/** The `key` of a rule's query in one wave of one revision, or without a wave after its promotion. */
function queryKey(rule: QueryRule, revision: number, wave = 0): string {
  const { name, query, min, max } = rule;
  return JSON.stringify([revision, wave, name, query, min, max]);
}

const intervalOf = ({ interval }: QueryRule) => parseDuration(interval) ?? 0;

/**
 * Whether queries go on for a revision that is being rolled out to the rest. They would only find
 * the bad version's aftermath on the way back from it.
 */
export function isQueriedAsActive(
  { status }: ExtendedDaemonSet,
  { number, replicaSet, completedAt, restores }: RevisionRecord,
): boolean {
  return (
    number > 1 &&
    number === status?.revisions?.at(-1)?.number &&
    replicaSet === status.activeReplicaSet &&
    !completedAt &&
    !restores
  );
}

/**
 * The queries of a roll-out's canary, or of the update that follows it, to be asked again and again.
 * After promotion the updated nodes keep changing, so their names are filled in each time.
 */
export function canaryQueries(daemonSet: ExtendedDaemonSet) {
  const { canary } = daemonSet.status ?? {};
  const latest = latestRevision(daemonSet);
  if (!latest || !(canary || isQueriedAsActive(daemonSet, latest))) return [];
  const rules = readStrategy(daemonSet).strategy?.canary?.verdicts?.prometheus;
  return (rules ?? []).map(rule => ({
    /** Changes with the revision, the wave and the rule, so that no answer outlives what it was about. */
    key: queryKey(rule, latest.number, canary && (canary.wave ?? 1)),
    query: canary ? withNodes(rule.query, canary.nodes ?? []) : rule.query,
    interval: intervalOf(rule),
    min: rule.min,
    max: rule.max,
  }));
}

/** Fills `$updatedNodes` in. */
export function withNodes(query: string, nodes: readonly string[]): string {
  // A class needs no backslash, so it means the same within any of PromQL's quotes.
  const pattern = `(${nodes.join('|').replace(/\./g, '[.]')})`;
  return query.split('$updatedNodes').join(pattern);
}

function breachOf(
  answer: QueryReading['answer'],
  { min = -Infinity, max = Infinity }: Pick<QueryRule, 'min' | 'max'>,
): string | undefined {
  if (typeof answer === 'string') return undefined;
  const high = answer.find(value => Number.isFinite(value) && value > max);
  if (high !== undefined) return `${high}, above the max of ${max}`;
  const low = answer.find(value => Number.isFinite(value) && value < min);
  return low === undefined ? undefined : `${low}, below the min of ${min}`;
}

/** The reading after one more answer. */
export function noteAnswer(
  query: Pick<QueryRule, 'min' | 'max'>,
  before: QueryReading | undefined,
  { at, answer }: Omit<QueryReading, 'breaches'>,
): QueryReading {
  const breaches = breachOf(answer, query) ? (before?.breaches ?? 0) + 1 : 0;
  return { at, answer, breaches };
}

/** Passes only on a recent answer, from after the wave was ready, whose every value is in bounds. */
function judgeQuery(
  rule: QueryRule,
  reading: QueryReading | undefined,
  { since, now }: QueryFacts,
): VerdictResult {
  // Only a tripped verdict gives a value, since each new one would be a write.
  const says = (
    state: VerdictResult['state'],
    text: string,
  ): VerdictResult => ({
    name: `prometheus/${rule.name}`,
    reason: 'QueryFailed',
    action: rule.action,
    state,
    message: `Query ${rule.name} ${text}`,
  });
  const isRecent =
    reading &&
    since &&
    reading.at >= Date.parse(since) &&
    now <= reading.at + intervalOf(rule) + 2 * QUERY_TIMEOUT;
  if (!isRecent) return says('Waiting', 'has no recent answer');
  const { answer, breaches } = reading;
  if (typeof answer === 'string') return says('Waiting', answer);
  const breach = breachOf(answer, rule);
  if (breach) {
    return breaches >= rule.consecutive
      ? says('Tripped', `gave ${breach}`)
      : says('Waiting', 'is out of bounds, and will be asked again');
  }
  if (answer.length === 0) return says('Waiting', 'gave no data');
  return answer.every(Number.isFinite)
    ? says('Passing', 'is within its bounds')
    : says('Waiting', 'gave NaN or an infinite value');
}

/** Judges each query by its reading in this wave, which is 0 after promotion. */
export function judgeQueries(
  { prometheus = [] }: VerdictRules,
  revision: number,
  wave: number,
  facts: QueryFacts,
): VerdictResult[] {
  return prometheus.map(rule =>
    judgeQuery(
      rule,
      facts.readings?.get(queryKey(rule, revision, wave)),
      facts,
    ),
  );
}
