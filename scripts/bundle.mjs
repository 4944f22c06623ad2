// Bundles each named workspace's src/main.ts into its dist/. A bundle starts in
// less than half the time that the same code takes to load from node_modules.
import { build } from 'esbuild';
import { fileURLToPath } from 'node:url';

// Bundled CommonJS dependencies still call require() for Node's own modules.
const provideRequire = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

await Promise.all(
  process.argv.slice(2).map(workspace =>
    build({
      absWorkingDir: fileURLToPath(new URL(`../${workspace}`, import.meta.url)),
      entryPoints: ['src/main.ts'],
      outdir: 'dist',
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node24',
      // oclif would load the compiler only to run commands from source.
      external: ['typescript'],
      banner: { js: provideRequire },
      logLevel: 'warning',
    }),
  ),
);
