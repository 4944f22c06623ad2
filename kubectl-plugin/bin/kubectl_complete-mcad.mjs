#!/usr/bin/env node
// kubectl runs this to complete the words after `kubectl mcad`.
process.argv.splice(2, 0, '__complete');
await import('./kubectl-mcad.mjs');
