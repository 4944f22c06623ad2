// Writes docs/reference from the source, after the other generators, whose files it reads.
// It fails if anything that a page lists has no description.
import { emit } from './generated.mjs';
import { undescribed } from './reference/markdown.mjs';
import { withNotes } from './reference/notes.mjs';
import { resourcePages } from './reference/resources.mjs';

const generated = file => async () =>
  (await import(`./reference/${file}.mjs`))[`${file}Page`]();

const PAGES = {
  ...resourcePages(),
  alerts: generated('alerts'),
  annotations: generated('annotations'),
  'backstage-config': generated('backstageConfig'),
  'chart-values': generated('chartValues'),
  cli: generated('cli'),
  client: generated('client'),
  'controller-flags': generated('controllerFlags'),
  limits: generated('limits'),
  'lint-rules': generated('lintRules'),
  metrics: generated('metrics'),
  reasons: generated('reasons'),
  routes: generated('routes'),
};

for (const [name, page] of Object.entries(PAGES)) {
  try {
    emit(`docs/reference/${name}.md`, withNotes(name, await page()));
  } catch (error) {
    console.error(`docs/reference/${name}.md: ${error.message}`);
    process.exitCode = 1;
  }
}
for (const what of undescribed) {
  console.error(`${what} has no description`);
  process.exitCode = 1;
}
