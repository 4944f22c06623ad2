// Bundles each named workspace's src/main.ts into its dist/. A bundle starts in
// less than half the time that the same code takes to load from node_modules.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { inRepository, KUBE } from './repository.mjs';

// Bundled CommonJS dependencies still call require() for Node's own modules.
const provideRequire = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

/**
 * client-node's authenticators take one small function from each of two modules, whose own imports
 * are the whole generated API and much more. Those are left out, and must then go unused.
 */
const slimClientNode = {
  name: 'slim-client-node',
  setup(builder) {
    const wide = /client-node.dist.(config|exec_credential_policy)\.js$/;
    const leftOut = new Set();
    builder.onResolve(
      { filter: /^(\.\/.*\.js|js-yaml|socks.*|hpagent|undici)$/ },
      ({ path, importer }) => {
        if (!wide.test(importer)) return undefined;
        leftOut.add(path);
        return { external: true, sideEffects: false };
      },
    );
    builder.onEnd(({ metafile }) => ({
      errors: Object.values(metafile?.outputs ?? {})
        .flatMap(({ imports }) => imports)
        .filter(({ path }) => leftOut.has(path))
        .map(({ path }) => ({ text: `client-node now needs ${path}` })),
    }));
  },
};

/** The CEL library takes 10 ms to set itself up, and few commands need it. What is required runs only then. */
const lazyCel = {
  name: 'lazy-cel',
  setup(builder) {
    const namespace = 'lazy-cel';
    builder.onResolve(
      { filter: /^@marcbachmann\/cel-js$/ },
      ({ path, kind }) =>
        kind === 'import-statement' ? { path, namespace } : undefined,
    );
    builder.onLoad({ filter: /./, namespace }, ({ path }) => ({
      resolveDir: inRepository('plugins/mcad-core'),
      contents: `export function Environment(options) {
        return new (require('${path}').Environment)(options);
      }`,
    }));
  },
};

/** The indexes of these libraries would also bring in fetch, WebSockets, mocks and forty languages. */
const slimIndexes = {
  name: 'slim-indexes',
  setup(builder) {
    builder.onLoad({ filter: /node_modules.undici.index\.js$/ }, () => ({
      contents: `export { default as Pool } from './lib/dispatcher/pool';
        export { default as ProxyAgent } from './lib/dispatcher/proxy-agent';
        import Dispatcher from './lib/dispatcher/dispatcher';
        import api from './lib/api';
        Object.assign(Dispatcher.prototype, api);`,
    }));
    builder.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: `export { default as en } from './en.js';`,
    }));
  },
};

function licenceOf(directory) {
  const { name, version, license } = JSON.parse(
    readFileSync(join(directory, 'package.json'), 'utf8'),
  );
  const texts = readdirSync(directory)
    .filter(file => /^(licen[cs]e|notice)/i.test(file))
    .map(file => readFileSync(join(directory, file), 'utf8'));
  return [`==== ${name} ${version} (${license})\n`, ...texts].join('\n');
}

/** Ours, and those of the libraries in the bundle, which ask to be passed on with it. */
function licences(workspace, inputs) {
  const libraries = inputs
    .map(path => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0])
    .filter(Boolean)
    .map(path => join(workspace, path));
  const all = [inRepository('.'), ...new Set(libraries.sort())];
  return all.map(licenceOf).join('\n');
}

/** Old chunks must not be packed, and a file that is the same may be in use. */
function replaceContents(directory, files) {
  mkdirSync(directory, { recursive: true });
  for (const [name, text] of files) {
    const path = join(directory, name);
    const isSame = existsSync(path) && readFileSync(path, 'utf8') === text;
    if (!isSame) writeFileSync(path, text);
  }
  for (const name of readdirSync(directory)) {
    if (!files.has(name)) rmSync(join(directory, name), { recursive: true });
  }
}

/** V8 keeps a program's text, at two bytes a character if any needs them. esbuild escapes none in comments and patterns. */
const inAscii = text =>
  text.replace(
    /[\u0080-\uffff]/g,
    char => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

async function bundle(workspace) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: workspace,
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
    // An install for the programs alone does not link it, since it is no one's dependency.
    alias: { '@mcad/kube': inRepository(`${KUBE}/src/index.ts`) },
    plugins: [slimClientNode, slimIndexes, lazyCel],
    banner: { js: provideRequire },
    logLevel: 'warning',
    // A bare clone lacks the base of tsconfig.json, which the bundles do not need.
    logOverride: { 'tsconfig.json': 'silent' },
    metafile: true,
    write: false,
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs),
  );
  const files = new Map(
    outputFiles.map(f => [basename(f.path), inAscii(f.text)]),
  );
  files.set('LICENSES.txt', licences(workspace, bundled));
  replaceContents(join(workspace, 'dist'), files);
}

await Promise.all(process.argv.slice(2).map(inRepository).map(bundle));
