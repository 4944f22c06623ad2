// What `yarn check:unused` cannot find out by itself.
const TESTS = '{src,e2e,portal}/**/*.test.{ts,tsx}';
// @mcad/kube is built into the packages that import it, so they list its dependencies and not it.
const OF_KUBE = Object.keys(
  require('./plugins/mcad-kube/package.json').dependencies,
);
const KUBE = ['@mcad/kube', ...OF_KUBE.filter(name => name !== '@mcad/core')];

module.exports = {
  // Backstage's preset brings its own plugins, and `yarn lint` fails if one is missing.
  eslint: false,
  // The programs that tests run come from scripts/setup and the system, not from npm.
  exclude: ['binaries'],
  ignore: ['**/.eslintrc.js'],
  // A generator bundles what it reads, and so shows no import.
  tags: ['-generatorInput'],
  workspaces: {
    '.': {
      entry: [
        'scripts/*.{js,mjs}',
        'scripts/reference/*.mjs',
        'eslint.shared.js',
      ],
      // backstage-cli loads its commands from it.
      ignoreDependencies: ['@backstage/cli-defaults'],
    },
    // An install of a program alone bundles it, with esbuild.
    controller: {
      entry: [TESTS, 'src/main.ts'],
      ignoreDependencies: [...KUBE, 'esbuild'],
    },
    'kubectl-plugin': {
      entry: [TESTS, 'src/main.ts', 'src/contract/index.ts'],
      ignoreDependencies: ['esbuild'],
    },
    'plugins/*': { entry: [TESTS, 'config.d.ts'] },
    'plugins/mcad-client': { entry: [TESTS], ignoreDependencies: KUBE },
    'plugins/mcad-core': {
      entry: [TESTS, 'bench/*.ts'],
      includeEntryExports: true,
    },
    devcluster: {
      entry: [
        TESTS,
        '**/main.ts',
        'bench/*.ts',
        'bench/harness/relay.ts',
        'e2e/upgrade/__fixtures__/record.ts',
      ],
    },
    // Backstage finds an app's plugins, and a backend's app, in these lists.
    'examples/portal/*': {
      ignoreDependencies: [/^@backstage\/plugin-/, /^@mcad\//, 'react-router'],
    },
  },
};
