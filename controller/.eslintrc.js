module.exports = require('../eslint.shared')(__dirname, {
  mayImport: ['core', 'kube'],
});
