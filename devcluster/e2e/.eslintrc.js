module.exports = {
  rules: {
    // Most end-to-end assertions wait, inside `eventually` or a helper named `expect…`.
    'jest/expect-expect': [
      'error',
      { assertFunctionNames: ['expect*', '**.expect*', 'eventually'] },
    ],
  },
};
