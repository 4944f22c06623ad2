// What the generators share. With --check they change nothing, and fail if a file is stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { inRepository } from './repository.mjs';

const checkOnly = process.argv.includes('--check');

export function read(path) {
  const file = inRepository(path);
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

export function emit(path, text) {
  if (read(path) === text) return;
  if (checkOnly) {
    console.error(`${path} is stale: run scripts/env yarn generate`);
    process.exitCode = 1;
  } else {
    writeFileSync(inRepository(path), text);
  }
}

/** Runs a TypeScript file of the repository, and gives its exports. */
export async function load(path) {
  const { outputFiles } = await build({
    entryPoints: [inRepository(path)],
    bundle: true,
    platform: 'node',
    external: ['@oclif/core', '@backstage/*', 'zod'],
    write: false,
    logLevel: 'error',
  });
  const module = { exports: {} };
  const run = new Function('module', 'require', outputFiles[0].text);
  run(module, createRequire(import.meta.url));
  return module.exports;
}
