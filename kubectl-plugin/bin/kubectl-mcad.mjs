#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

enableCompileCache();
const { main } = await import('../dist/main.mjs');
await main(process.argv.slice(2), import.meta.url);
