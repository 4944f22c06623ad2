import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import * as kube from '@mcad/kube';
import * as client from '.';

it('exports all of the transport', () => {
  expect({ ...client }).toMatchObject({ ...kube });
});

it('works in a program that is bundled into one file', () => {
  const program = `
    import { listContexts, readManifests } from '@mcad/client';
    listContexts({ env: { KUBECONFIG: 'absent' } })
      .then(contexts => console.log(typeof readManifests, contexts));
  `;
  const bundle = execFileSync(
    resolve('node_modules/.bin/esbuild'),
    ['--bundle', '--platform=node', '--log-level=error'],
    { input: program, maxBuffer: Infinity },
  );

  const output = execFileSync(process.execPath, { input: bundle });

  expect(String(output)).toBe('function []\n');
});
