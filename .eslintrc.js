// For the scripts and configuration at the root. Each workspace has rules of its own.
module.exports = {
  root: true,
  overrides: [
    {
      files: ['./*.js', 'scripts/**/*.{js,mjs}'],
      extends: 'eslint:recommended',
      env: { node: true, es2024: true },
      parserOptions: { ecmaVersion: 'latest', sourceType: 'module' },
    },
  ],
};
