const createConfig = require('@backstage/cli/config/eslint-factory');

const PACKAGES = [
  'core',
  'kube',
  'client',
  'controller',
  'kubectl-plugin',
  'common',
  'backend',
  'plugin',
  'devcluster',
];
const TESTS = ['*.test.ts', '*.test.tsx', '**/__fixtures__/**', '**/e2e/**'];

/** The lint rules of one workspace. `mayImport` lists the @mcad packages below it. */
module.exports = (directory, { mayImport, forbiddenImports = [], ...extra }) =>
  createConfig(directory, {
    restrictedImportPatterns: [
      ...PACKAGES.filter(name => !mayImport.includes(name)).map(
        name => `@mcad/${name}`,
      ),
      ...forbiddenImports,
    ],
    rules: {
      complexity: ['error', 15],
      'max-depth': ['error', 3],
      'max-params': ['error', 4],
      'max-lines': ['error', 350],
      'jest/no-disabled-tests': 'error',
    },
    ...extra,
    overrides: [
      {
        files: ['src/**/*.ts', 'src/**/*.tsx'],
        excludedFiles: TESTS,
        parserOptions: { project: require.resolve('./tsconfig.json') },
        rules: {
          '@typescript-eslint/no-explicit-any': 'error',
          '@typescript-eslint/no-floating-promises': 'error',
          '@typescript-eslint/no-misused-promises': 'error',
        },
      },
      { files: TESTS, rules: { 'max-lines': 'off' } },
      {
        // The rule takes them for shipped code, which may not use devDependencies.
        files: ['src/**/__fixtures__/**'],
        rules: { '@backstage/no-undeclared-imports': 'off' },
      },
    ],
  });
