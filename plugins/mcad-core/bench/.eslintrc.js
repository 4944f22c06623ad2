// A benchmark is a program around the core, and its result is what it prints.
module.exports = {
  rules: { 'no-console': 'off', 'no-restricted-syntax': 'off' },
};
