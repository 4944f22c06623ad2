// tsc never deletes a declaration, and a stale `cache.d.ts` hides the `cache/` that replaced it.
import { existsSync, globSync, rmSync } from 'node:fs';
import { inRepository } from './repository.mjs';

const types = inRepository('dist-types');
for (const file of globSync('**/*.d.ts', { cwd: types })) {
  const source = inRepository(file.replace(/\.d\.ts$/, ''));
  if (!existsSync(`${source}.ts`) && !existsSync(`${source}.tsx`)) {
    rmSync(`${types}/${file}`);
  }
}
