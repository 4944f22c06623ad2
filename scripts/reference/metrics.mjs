// The controller's metrics: each object with a metric's name and its `help`, and the roll-outs' gauges.
import ts from 'typescript';
import { load } from '../generated.mjs';
import { code, codes, described, page, sentence, table } from './markdown.mjs';
import {
  declarationOf,
  fileOf,
  nameOf,
  nodesUnder,
  property,
  valueOf,
} from './source.mjs';

const isMetricName = text => /^(mcad|eds|ers)_\w+$/.test(text);

/** A name is the `name` of its definition, or the key that the definition stands under. */
function definitionAt(node) {
  const isKey = node.parent.name === node;
  const object = isKey ? node.parent.initializer : node.parent.parent;
  const maker = object.parent.expression?.getText();
  return {
    name: node.text,
    type: /^(Counter|Histogram)$/.test(maker) ? maker.toLowerCase() : 'gauge',
    help: valueOf(property(object, 'help')),
    labels: valueOf(property(object, 'labelNames')) ?? [],
  };
}

async function rolloutGauges() {
  const declaration = declarationOf('rolloutMetrics');
  const read = (await load(fileOf(declaration)))[nameOf(declaration)];
  const paused = {
    metadata: { name: 'agent' },
    status: { canary: { replicaSet: 'agent-1' }, reason: 'ManuallyPaused' },
  };
  return read([paused], [paused]).map(({ name, help, samples }) => ({
    name,
    type: 'gauge',
    help,
    labels: Object.keys(samples[0].labels),
  }));
}

export async function metricsPage() {
  const all = [
    ...nodesUnder(
      'controller',
      node =>
        (ts.isStringLiteral(node) || ts.isIdentifier(node)) &&
        isMetricName(node.text),
    ).map(definitionAt),
    ...(await rolloutGauges()),
  ].sort((a, b) => (a.name < b.name ? -1 : 1));
  const tableOf = pattern =>
    table(
      ['Name', 'Type', 'Labels', 'Meaning'],
      all
        .filter(({ name }) => pattern.test(name))
        .map(({ name, type, labels, help }) => [
          code(name),
          type,
          codes(labels),
          sentence(described(help, `the metric ${name}`)),
        ]),
    );
  return page(
    'Metrics',
    "the controller's definitions of its metrics",
    "The controller serves these on `/metrics`, with Node's `process_…` and `nodejs_…` metrics. Every replica reports gauges, so aggregate them with `max`, not `sum`. [Alerts](alerts.md) has the rules that the chart ships.",
    '## The controller and the queue',
    'Only the leader has the gauges of waiting jobs, quotas and reservations.',
    tableOf(/^mcad_(?!member_)/),
    '## Members',
    "Only the leader of a hub has these. `mcad_allocatable_capacity` and the `mcad_api_…` metrics stay those of the hub's own cluster.",
    tableOf(/^mcad_member_/),
    '## Roll-outs',
    "`eds_` is about an ExtendedDaemonSet, and `ers_` about one of its replica sets. They are also served by themselves on `/ksmetrics`, where DataDog's controller has them, so scrape only one of the two. On `/metrics`, an object's label such as `ownedBy` becomes `owned_by`.",
    tableOf(/^e[dr]s_/),
  );
}
