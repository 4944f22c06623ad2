// A row is stored as one line. As an object it would take three times the bytes in etcd, and
// many times the API server's memory.
import { HOUR } from '../kube';
import type { UsageRecord } from './api';
import {
  NO_AMOUNTS,
  type UsageAccount,
  type UsageAmounts,
  type UsageRow,
} from './rows';

const SECONDS_AN_HOUR = HOUR / 1000;

const escape = (name: string) => encodeURIComponent(name.toWellFormed());

function unescape(text = ''): string {
  try {
    return text.includes('%') ? decodeURIComponent(text) : text;
  } catch {
    return text;
  }
}

/** The start of its line. Equal for equal accounts. */
export function keyOfAccount({ quota, namespace, flavor }: UsageAccount) {
  const leaves = Object.entries(quota)
    .map(([tree, leaf]) => `${escape(tree)}=${escape(leaf)}`)
    .sort();
  return `${leaves.join()}|${escape(namespace)}|${escape(flavor)}`;
}

const writeFigures = (figures: number[]) =>
  figures
    .map(figure => Math.max(0, Math.round(figure * 1000) / 1000) || '')
    .join()
    .replace(/,+$/, '');

/** What someone has spoilt by hand counts as 0. */
const readFigures = (text = '') =>
  text
    .split(',')
    .map(Number)
    .map(figure => (Number.isFinite(figure) && figure > 0 ? figure : 0));

export function writeRow(row: UsageRow, resources: readonly string[]): string {
  const list = (amounts: UsageAmounts, times = SECONDS_AN_HOUR) =>
    writeFigures(resources.map(name => (amounts[name] ?? 0) * times));
  const { count, seconds, longest } = row.waits;
  const figures = [
    ...[list(row.hours), list(row.preempted), list(row.failed)],
    writeFigures([count, seconds, longest]),
    list(row.running, 1),
  ];
  return `${keyOfAccount(row)}|${figures.join('|').replace(/\|+$/, '')}`;
}

function readRow(line: string, day: string, resources: string[]): UsageRow {
  const [leaves, namespace, flavor, used, preempted, failed, waits, running] =
    line.split('|');
  const amounts = (text: string | undefined, per = SECONDS_AN_HOUR) => {
    if (!text) return NO_AMOUNTS;
    const figures = readFigures(text);
    return Object.fromEntries(
      resources.flatMap((name, at) =>
        figures[at] ? [[name, figures[at] / per]] : [],
      ),
    );
  };
  const pairs = leaves ? leaves.split(',').map(pair => pair.split('=')) : [];
  const [count = 0, seconds = 0, longest = 0] = readFigures(waits);
  return {
    day,
    quota: Object.fromEntries(
      pairs.map(([tree, leaf]) => [unescape(tree), unescape(leaf)]),
    ),
    namespace: unescape(namespace),
    flavor: unescape(flavor),
    hours: amounts(used),
    preempted: amounts(preempted),
    failed: amounts(failed),
    waits: { count, seconds, longest },
    running: amounts(running, 1),
  };
}

/** As they were at `spec.until`. */
export const rowsOfRecord = ({ metadata, spec }: UsageRecord) =>
  spec.rows.map(line => readRow(line, metadata.name, spec.resources));
