import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const steps: (() => unknown)[] = [];

afterEach(async () => {
  jest.restoreAllMocks();
  for (const step of steps.splice(0).reverse()) await step();
});

/** Runs after the present test, last added first. */
export function cleanUp(step: () => unknown) {
  steps.push(step);
}

/** A folder with these files, which lasts for one test. */
export function folderWith(files: Record<string, string | Buffer> = {}) {
  const root = mkdtempSync(join(tmpdir(), 'mcad-kube-'));
  cleanUp(() => rmSync(root, { recursive: true }));
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content, { mode: 0o700 });
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { root, write, path: (name: string) => join(root, name) };
}
