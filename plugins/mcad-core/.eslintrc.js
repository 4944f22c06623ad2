const takeTheTime = 'The core has no clock: take the time as an argument.';

module.exports = require('../../eslint.shared')(__dirname, {
  mayImport: [],
  forbiddenImports: ['node:*', '@backstage/*', '@kubernetes/*', 'undici'],
  restrictedSrcSyntax: [
    {
      selector: "MemberExpression[object.name='Date'][property.name='now']",
      message: takeTheTime,
    },
    {
      selector: "NewExpression[callee.name='Date'][arguments.length=0]",
      message: takeTheTime,
    },
    {
      selector: "MemberExpression[object.name='Math'][property.name='random']",
      message: 'The core gives the same answer to the same question.',
    },
    {
      selector:
        'CallExpression[callee.name=/^(fetch|setTimeout|setInterval)$/], MemberExpression[object.name=/^(process|performance|console)$/]',
      message: 'The core does no I/O.',
    },
  ],
});
