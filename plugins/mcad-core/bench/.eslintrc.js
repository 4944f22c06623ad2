// A benchmark's result is what it prints.
module.exports = { rules: { 'no-console': 'off' } };
