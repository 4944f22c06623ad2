#!/usr/bin/env node
import Module from 'node:module';

if (parseInt(process.versions.node, 10) < 24) {
  console.error(
    `kubectl mcad needs Node 24 or later, and this is ${process.version}.`,
  );
  process.exit(1);
}
Module.enableCompileCache();
const { main } = await import('../dist/main.mjs');
await main(process.argv.slice(2), import.meta.url);
