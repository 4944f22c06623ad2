// The rules of kubectl mcad lint. The comment above each name in `LintRule` says what it finds.
import { code, described, page, table } from './markdown.mjs';
import { declarationOf, docOf, fileOf } from './source.mjs';

const RULE = /(?:\/\*\*((?:(?!\*\/).)*)\*\/\s*)?\| '([\w-]+)'/gs;

export function lintRulesPage() {
  const type = declarationOf('LintRule');
  const rows = [...type.getText().matchAll(RULE)].map(([, doc, rule]) => [
    code(rule),
    described(
      doc?.replace(/^\s*\*/gm, '').trim(),
      `the lint rule ${rule} in ${fileOf(type)}`,
    ),
  ]);
  return page(
    'Lint rules',
    '`LintRule` in `plugins/mcad-core`',
    '[`kubectl mcad lint`](cli.md#lint) names one of these rules in each finding. An **error** is refused by the cluster, or cannot work. With a **warning** it works, though hardly as meant. Mending an error can bring out another that it hid.',
    docOf(type),
    table(['Rule', 'What it finds'], rows),
  );
}
