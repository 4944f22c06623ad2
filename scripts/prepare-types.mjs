// Readies tsc's output in dist-types/ for being rolled into each library's index.d.ts.
import { existsSync, globSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { inRepository, KUBE } from './repository.mjs';

const types = inRepository('dist-types');
rmSync(`${types}/node_modules`, { recursive: true, force: true });

// tsc never deletes a declaration, and a stale `cache.d.ts` hides the `cache/` that replaced it.
for (const file of globSync('**/*.d.ts', { cwd: types })) {
  const source = inRepository(file.replace(/\.d\.ts$/, ''));
  if (!existsSync(`${source}.ts`) && !existsSync(`${source}.tsx`)) {
    rmSync(`${types}/${file}`);
  }
}

// The name must lead to the declarations, or its source is copied into the client's types.
mkdirSync(`${types}/node_modules/@mcad`, { recursive: true });
symlinkSync(`../../${KUBE}/src`, `${types}/node_modules/@mcad/kube`);
