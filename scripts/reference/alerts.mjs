// The runbook. The comment above each rule says what the alert means, and what to do.
import { parseDocument } from 'yaml';
import { read } from '../generated.mjs';
import { code, described, fenced, page } from './markdown.mjs';
import { commentAbove } from './yamlComments.mjs';

const FILE = 'controller/chart/monitoring/alerts.yaml';
const text = read(FILE);

function alertSection(node) {
  const { alert, expr, for: duration, labels } = node.toJSON();
  return [
    `### ${alert}`,
    described(commentAbove(text, node), `${alert} in ${FILE}`),
    `It fires as ${code(labels.severity)} after ${duration} of:`,
    fenced('promql', expr),
  ];
}

export const alertsPage = () =>
  page(
    'Alerts',
    `[${code('alerts.yaml')}](../../${FILE})`,
    'The chart value `monitoring.alerts.enabled` installs these as a PrometheusRule. Without the Prometheus Operator, load that file as it is. The rules assume that a Prometheus sees one cluster. None of these faults stops work that already runs.',
    "To read the controller's log:",
    fenced(
      'sh',
      'kubectl -n mcad-system logs -l app.kubernetes.io/name=mcad --prefix --tail=50',
    ),
    parseDocument(text)
      .get('groups')
      .items.map(group => [
        `## ${group.get('name')}`,
        commentAbove(text, group),
        group.get('rules').items.map(alertSection),
      ]),
  );
