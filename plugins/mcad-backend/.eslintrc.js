const config = require('../../eslint.shared')(__dirname, {
  mayImport: ['core', 'client', 'common'],
});

// express-promise-router awaits its handlers, which the types of Express do not say.
config.overrides.push({
  files: ['src/**/routes.ts', 'src/http/router.ts'],
  rules: {
    '@typescript-eslint/no-misused-promises': [
      'error',
      { checksVoidReturn: { arguments: false } },
    ],
  },
});

module.exports = config;
