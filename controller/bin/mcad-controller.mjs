#!/usr/bin/env -S node --max-semi-space-size=8 --heap-growing-percent=30 --v8-pool-size=2
// Without those flags, short-lived objects alone take 128 MB, the heap grows fourfold between
// collections, and four threads each keep what they have used to compile.
import Module from 'node:module';
import { setFlagsFromString } from 'node:v8';

if (parseInt(process.versions.node, 10) < 24) {
  console.error(
    `mcad-controller needs Node 24 or later, and this is ${process.version}.`,
  );
  process.exit(1);
}
// The HTTP parser is WebAssembly. Optimising it takes 17 MB for good, and saves no time to speak of.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
Module.enableCompileCache();
await import('../dist/main.mjs');
