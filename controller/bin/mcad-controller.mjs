#!/usr/bin/env -S node --max-semi-space-size=8
// Without that flag, Node lets short-lived objects alone take 128 MB.
import Module from 'node:module';

if (parseInt(process.versions.node, 10) < 24) {
  console.error(
    `mcad-controller needs Node 24 or later, and this is ${process.version}.`,
  );
  process.exit(1);
}
Module.enableCompileCache();
await import('../dist/main.mjs');
