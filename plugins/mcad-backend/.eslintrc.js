const config = require('../../eslint.shared')(__dirname, {
  mayImport: ['core', 'client', 'common'],
});

// express-promise-router awaits its handlers, which the types of Express do not say.
config.overrides.push({
  files: ['src/http/AuthorizedRouter.ts'],
  rules: {
    '@typescript-eslint/no-misused-promises': [
      'error',
      { checksVoidReturn: { arguments: false } },
    ],
  },
});

// Fixtures are test code, and may import devDependencies.
config.overrides.push({
  files: ['src/__fixtures__/**'],
  rules: { '@backstage/no-undeclared-imports': 'off' },
});

module.exports = config;
