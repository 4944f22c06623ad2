// The roles that the chart installs. The comment above each one's name says what it is for.
import { execFileSync } from 'node:child_process';
import { parseDocument } from 'yaml';
import { inRepository } from '../repository.mjs';
import { code, described, table } from './markdown.mjs';
import { commentAbove } from './yamlComments.mjs';

/** Between them, these render every role. */
const VARIANTS = ['rollouts.privilegedNamespaces={agents}', 'lookOnly=true'];

function rowsWith(values) {
  const text = execFileSync(
    'helm',
    ['template', 'mcad', inRepository('controller/chart'), '--set', values],
    { encoding: 'utf8', maxBuffer: 2 ** 26 },
  );
  return text
    .split(/^---$/m)
    .filter(source => /^kind: (Cluster)?Role$/m.test(source))
    .map(source => {
      const role = parseDocument(source);
      const name = role.getIn(['metadata', 'name'], true);
      const purpose = described(commentAbove(source, name), `the role ${name}`);
      return [code(name), role.get('kind'), purpose];
    });
}

export const rolesTable = () =>
  table(
    ['Role', 'Kind', 'What it allows, and who has it'],
    VARIANTS.flatMap(rowsWith).sort(),
  );
