// A download address in the lock file would tie the project to one machine's registry.
import { readFileSync } from 'node:fs';

const lockfile = readFileSync(new URL('../yarn.lock', import.meta.url), 'utf8');
const address = /^.*(__archiveUrl|https?:\/\/).*$/m.exec(lockfile);
if (address) {
  console.error(`yarn.lock holds a download address:\n${address[0]}`);
  process.exitCode = 1;
}
