import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const inRepository = path =>
  fileURLToPath(new URL(`../${path}`, import.meta.url));

export const manifestOf = workspace =>
  JSON.parse(readFileSync(inRepository(`${workspace}/package.json`), 'utf8'));
