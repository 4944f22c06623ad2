import { parseDuration } from '../../kube';
import type { ExtendedDaemonSet } from '../api/kinds';
import type { VerdictRules } from '../api/waveSchemas';
import { readStrategy } from '../strategy';
import type { QueryReading, Ruling } from './findings';

type Rule = NonNullable<VerdictRules['prometheus']>[number];

/** How long Prometheus gets to answer. */
export const QUERY_TIMEOUT = 10_000;

/** A query that a canary needs answered again and again. */
export interface CanaryQuery {
  /** Changes with the revision, the wave and the rule, so that no answer outlives what it was about. */
  key: string;
  query: string;
  interval: number;
  min?: number;
  max?: number;
}

/** The `key` of a rule's query in one wave of one revision. */
export function queryKey(rule: Rule, revision: number, wave: number): string {
  const { name, query, min, max } = rule;
  return JSON.stringify([revision, wave, name, query, min, max]);
}

const intervalOf = ({ interval }: Rule) => parseDuration(interval) ?? 0;

/** The queries of a roll-out's canary, with its nodes filled in. */
export function canaryQueries(daemonSet: ExtendedDaemonSet): CanaryQuery[] {
  const { revision, wave = 1, nodes = [] } = daemonSet.status?.canary ?? {};
  if (revision === undefined) return [];
  const rules = readStrategy(daemonSet).strategy?.canary?.verdicts?.prometheus;
  // A class needs no backslash, so it means the same within any of PromQL's quotes.
  const pattern = `(${nodes.join('|').replace(/\./g, '[.]')})`;
  return (rules ?? []).map(rule => ({
    key: queryKey(rule, revision, wave),
    query: rule.query.split('$updatedNodes').join(pattern),
    interval: intervalOf(rule),
    min: rule.min,
    max: rule.max,
  }));
}

function breachOf(
  answer: QueryReading['answer'],
  { min = -Infinity, max = Infinity }: Pick<Rule, 'min' | 'max'>,
): string | undefined {
  if (typeof answer === 'string') return undefined;
  const high = answer.find(value => Number.isFinite(value) && value > max);
  if (high !== undefined) return `${high}, above the max of ${max}`;
  const low = answer.find(value => Number.isFinite(value) && value < min);
  return low === undefined ? undefined : `${low}, below the min of ${min}`;
}

/** The reading after one more answer. */
export function noteAnswer(
  query: CanaryQuery,
  before: QueryReading | undefined,
  { at, answer }: Omit<QueryReading, 'breaches'>,
): QueryReading {
  const breaches = breachOf(answer, query) ? (before?.breaches ?? 0) + 1 : 0;
  return { at, answer, breaches };
}

/** Passes only on a recent answer, from after the wave was ready, whose every value is in bounds. */
export function judgeQuery(
  rule: Rule,
  reading: QueryReading | undefined,
  { since, now }: { since?: string; now: number },
): Ruling {
  // Only a tripped verdict gives a value, since each new one would be a write.
  const says = (state: Ruling['state'], text: string): Ruling => ({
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
