// Writes docs/reference from the source, after the other generators, whose files it reads.
// It fails if anything that a page lists has no description.
import { checkOnly, emit } from './generated.mjs';
import { undescribed } from './reference/markdown.mjs';

const PAGES = {
  alerts: 'alerts',
  annotations: 'annotations',
  'backstage-config': 'backstageConfig',
  'chart-values': 'chartValues',
  cli: 'cli',
  client: 'client',
  'controller-flags': 'controllerFlags',
  limits: 'limits',
  'lint-rules': 'lintRules',
  metrics: 'metrics',
  reasons: 'reasons',
  routes: 'routes',
};

const { resourcePages } = await import('./reference/resources.mjs');
const pages = resourcePages();
for (const [name, file] of Object.entries(PAGES)) {
  try {
    const generator = await import(`./reference/${file}.mjs`);
    pages[name] = await generator[`${file}Page`]();
  } catch (error) {
    console.error(`docs/reference/${name}.md: ${error.message}`);
    if (checkOnly) process.exitCode = 1;
  }
}
for (const [name, text] of Object.entries(pages)) {
  emit(`docs/reference/${name}.md`, text);
}
if (checkOnly) {
  for (const what of undescribed) console.error(`${what} has no description`);
  if (undescribed.size) process.exitCode = 1;
}
