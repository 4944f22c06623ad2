import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The workspaces that are published. */
export const PROGRAMS = ['controller', 'kubectl-plugin'];
export const LIBRARIES = [
  'plugins/mcad-core',
  'plugins/mcad-client',
  'plugins/mcad-common',
  'plugins/mcad-backend',
  'plugins/mcad',
];

/** It is built into the packages that import it, so whoever installs those needs no more. */
export const KUBE = 'plugins/mcad-kube';

export const inRepository = path =>
  fileURLToPath(new URL(`../${path}`, import.meta.url));

export const manifestOf = workspace =>
  JSON.parse(readFileSync(inRepository(`${workspace}/package.json`), 'utf8'));
