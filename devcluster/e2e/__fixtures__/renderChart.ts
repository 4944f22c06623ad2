import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { POLICY_NAMES } from '@mcad/core';

const CHART = resolve(__dirname, '../../../controller/chart');
const NAMESPACE = 'mcad-system';

/** As in install.yaml: policies before the CRDs, and the queue's last of them. */
function rank({ kind, metadata }) {
  if (!kind.startsWith('ValidatingAdmissionPolicy')) return 2;
  return metadata.name === POLICY_NAMES.wrappers ? 1 : 0;
}

/** What the chart installs with these values, and the flags that it gives the controller. */
export function renderChart(values, chart = CHART) {
  const output = execFileSync(
    'helm',
    ['template', 'mcad', chart, `--namespace=${NAMESPACE}`, '--values=-'],
    { input: JSON.stringify(values), encoding: 'utf8', maxBuffer: 2 ** 26 },
  );
  const rendered = parseAllDocuments(output, { version: '1.1' })
    .map(document => document.toJS())
    .filter(Boolean)
    .sort((a, b) => rank(a) - rank(b));
  const { spec } = rendered.find(({ kind }) => kind === 'Deployment');
  return {
    objects: [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
      ...rendered,
    ],
    // Under test, its servers stay on loopback.
    args: spec.template.spec.containers[0].args.filter(
      arg => !arg.includes('-bind-address'),
    ),
  };
}
