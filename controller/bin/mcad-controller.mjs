#!/usr/bin/env -S node --max-semi-space-size=8 --heap-growing-percent=30
// Without those flags, short-lived objects alone take 128 MB, and the heap grows fourfold between collections.
import Module from 'node:module';

if (parseInt(process.versions.node, 10) < 24) {
  console.error(
    `mcad-controller needs Node 24 or later, and this is ${process.version}.`,
  );
  process.exit(1);
}
Module.enableCompileCache();
await import('../dist/main.mjs');
