// The rules of kubectl mcad lint. The comment above each name in `LintRule` says what it finds.
import { page, table } from './markdown.mjs';
import { declarationOf, docOf } from './source.mjs';
import { unionRows } from './unions.mjs';

export function lintRulesPage() {
  const type = declarationOf('LintRule');
  return page(
    'Lint rules',
    '`LintRule` in `kubectl-plugin`',
    '[`kubectl mcad lint`](cli.md#lint) names one of these rules in each finding. An **error** is refused by the cluster, or cannot work. With a **warning** it works, though hardly as meant. Mending an error can bring out another that it hid.',
    docOf(type),
    table(['Rule', 'What it finds'], unionRows(type)),
  );
}
