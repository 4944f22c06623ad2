// Writes what follows from the plugin's commands: the catalogue behind its help and completion,
// the snapshot of what scripts may rely on, and the reference. With --check it changes nothing,
// and fails if one is stale. A change that could break a script needs --allow-breaking.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import * as prettier from 'prettier';
import { outputShapes } from './cli/outputShapes.mjs';
import { inRepository } from './repository.mjs';

const SNAPSHOT = 'kubectl-plugin/snapshot.json';
const checkOnly = process.argv.includes('--check');

async function importContract() {
  const outfile = inRepository('node_modules/.cache/mcad/cli-contract.cjs');
  await build({
    entryPoints: [inRepository('kubectl-plugin/src/contract/index.ts')],
    bundle: true,
    platform: 'node',
    external: ['@oclif/core'],
    outfile,
    logLevel: 'error',
  });
  return createRequire(import.meta.url)(outfile);
}

function read(path) {
  const file = inRepository(path);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

async function emit(path, content) {
  const filepath = inRepository(path);
  const text = await prettier.format(
    typeof content === 'string' ? content : JSON.stringify(content, null, 2),
    { ...(await prettier.resolveConfig(filepath)), filepath },
  );
  if (read(path) === text) return;
  if (checkOnly) {
    console.error(`${path} is stale: run scripts/env yarn generate`);
    process.exitCode = 1;
  } else {
    writeFileSync(filepath, text);
  }
}

function recordedSnapshot() {
  const text = read(SNAPSHOT) ?? '{}';
  // Of a merge conflict, the side that is being merged into counts.
  const ours = text
    .replace(/^(\|{7}|={7})[^]*?^>{7}.*\n/gm, '')
    .replace(/^<{7}.*\n/gm, '');
  return JSON.parse(ours);
}

const contract = await importContract();
const catalogue = await contract.buildCatalogue();
const shapes = outputShapes(Object.keys(catalogue.commands));
const snapshot = contract.takeSnapshot(
  catalogue,
  shapes,
  await contract.unlistedValues(),
);

await emit('kubectl-plugin/src/help/catalogue.json', catalogue);
await emit(
  'docs/cli-reference.md',
  contract.renderReference(catalogue, snapshot),
);

const breaks = process.argv.includes('--allow-breaking')
  ? []
  : contract.breakingChanges(recordedSnapshot(), snapshot);
if (breaks.length) {
  console.error(`These changes of kubectl mcad could break a script:
${breaks.map(change => `  ${change}`).join('\n')}
If they are meant, record them with: scripts/env yarn generate --allow-breaking`);
  process.exitCode = 1;
} else {
  await emit(SNAPSHOT, snapshot);
}
