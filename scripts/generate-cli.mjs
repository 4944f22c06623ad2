// Writes what follows from the plugin's commands: the catalogue behind its help and completion,
// and the snapshot of what scripts may rely on. With --check it changes nothing, and fails if
// one is stale. A change that could break a script needs --allow-breaking.
import * as prettier from 'prettier';
import { outputShapes } from './cli/outputShapes.mjs';
import { emit as emitText, load, read } from './generated.mjs';
import { inRepository } from './repository.mjs';

const SNAPSHOT = 'kubectl-plugin/snapshot.json';

async function emit(path, content) {
  const filepath = inRepository(path);
  const text = await prettier.format(JSON.stringify(content, null, 2), {
    ...(await prettier.resolveConfig(filepath)),
    filepath,
  });
  emitText(path, text);
}

function recordedSnapshot() {
  const text = read(SNAPSHOT) ?? '{}';
  // Of a merge conflict, the side that is being merged into counts.
  const ours = text
    .replace(/^(\|{7}|={7})[^]*?^>{7}.*\n/gm, '')
    .replace(/^<{7}.*\n/gm, '');
  return JSON.parse(ours);
}

const contract = await load('kubectl-plugin/src/contract/index.ts');
const catalogue = await contract.buildCatalogue();
const shapes = outputShapes(Object.keys(catalogue.commands));
const snapshot = contract.takeSnapshot(
  catalogue,
  shapes,
  await contract.unlistedValues(),
);

await emit('kubectl-plugin/src/help/catalogue.json', catalogue);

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
