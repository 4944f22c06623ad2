#!/usr/bin/env node
import Module from 'node:module';

if (parseInt(process.versions.node, 10) < 24) {
  console.error(
    `mcad-controller needs Node 24 or later, and this is ${process.version}.`,
  );
  process.exit(1);
}
Module.enableCompileCache();
await import('../dist/main.mjs');
