module.exports = require('../../eslint.shared')(__dirname, {
  mayImport: ['core', 'common'],
  forbiddenImports: ['node:*'],
  tsRules: {
    // A region that scrolls has to take the focus, and a dialog's only field should.
    'jsx-a11y/no-noninteractive-tabindex': ['error', { roles: ['region'] }],
    'jsx-a11y/no-autofocus': ['error', { ignoreNonDOM: true }],
  },
});
