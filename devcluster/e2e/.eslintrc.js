// Most end-to-end assertions wait: inside `eventually`, in a helper named `expect…`,
// or in one of the harness's waits for a status.
const assertFunctionNames = [
  ...['expect*', '**.expect*', 'eventually'],
  ...['mcad.reaches', 'mcad.runs', 'mcad.waits', 'mcad.summaryReaches'],
  ...['hub.reaches', 'hub.runsOn', 'hub.memberReaches'],
];

module.exports = {
  rules: {
    'jest/expect-expect': ['error', { assertFunctionNames }],
    'jest/no-standalone-expect': 'off',
  },
};
