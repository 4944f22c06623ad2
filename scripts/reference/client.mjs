// The functions and classes that @mcad/client exports, with the options that they take.
import ts from 'typescript';
import { inRepository } from '../repository.mjs';
import { code, codes, described, page, table } from './markdown.mjs';
import { declarationOf, docOf, nameOf } from './source.mjs';
import { unionRows } from './unions.mjs';

function exportsOf(path) {
  const file = inRepository(path);
  const options = { noLib: true, types: [] };
  const host = ts.createCompilerHost(options, true);
  // Only our own files declare what is exported, and reading the libraries' takes seconds.
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) =>
      /^(\.|@mcad\/kube)/.test(text)
        ? ts.resolveModuleName(text, from, { moduleResolution: 100 }, host)
        : { resolvedModule: undefined },
    );
  const program = ts.createProgram([file], options, host);
  const checker = program.getTypeChecker();
  return checker
    .getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(file)),
    )
    .map(symbol =>
      symbol.flags & ts.SymbolFlags.Alias
        ? checker.getAliasedSymbol(symbol)
        : symbol,
    )
    .flatMap(symbol => symbol.declarations?.slice(0, 1) ?? [])
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b), 'en'));
}

function usageOf(node) {
  const { parameters } = node.initializer?.parameters ? node.initializer : node;
  const name = ts.isConstructorDeclaration(node)
    ? `new ${nameOf(node.parent)}`
    : nameOf(node);
  if (!parameters || ts.isAccessor(node)) return name;
  const names = parameters.map(each => nameOf(each) ?? '{ … }');
  return `${name}(${names.join(', ')})`;
}

const isPublic = node =>
  !(
    ts.getCombinedModifierFlags(node) &
    ts.ModifierFlags.NonPublicAccessibilityModifier
  );

/** Members without TSDoc are only named. */
function membersOf({ members = [] }) {
  const { told = [], plain = [] } = Object.groupBy(
    members.filter(each => isPublic(each) && usageOf(each)),
    each => (docOf(each) ? 'told' : 'plain'),
  );
  const rows = told.map(each => [code(usageOf(each)), docOf(each)]);
  return [
    table(['Member', 'Meaning'], rows),
    plain.length &&
      `It ${told.length ? 'also ' : ''}has ${codes(plain.map(usageOf))}.`,
  ];
}

const isCallable = node =>
  ts.isFunctionDeclaration(node) || node.initializer?.parameters;

const section = node => [
  `### ${nameOf(node)}`,
  isCallable(node) && code(usageOf(node)),
  described(docOf(node), `@mcad/client's ${nameOf(node)}`),
  membersOf(node),
];

export function clientPage() {
  const all = exportsOf('plugins/mcad-client/src/index.ts');
  const isOptions = node =>
    ts.isInterfaceDeclaration(node) &&
    nameOf(node).endsWith('Options') &&
    docOf(node);
  return page(
    'The client library',
    'the TSDoc of `@mcad/client`',
    '`@mcad/client` is how the controller, `kubectl mcad` and the portal reach a cluster. It sends and reads raw JSON, so no field of a manifest is lost on the way. [report.api.md](../../plugins/mcad-client/report.api.md) has every type.',
    '## Classes',
    all.filter(ts.isClassDeclaration).map(section),
    '## Kinds of error',
    'The `kind` of an `ApiError`. Test for one with `isApiError`.',
    table(['Kind', 'Cause'], unionRows(declarationOf('ApiErrorKind'))),
    '## Functions',
    all.filter(isCallable).map(section),
    '## Options',
    all.filter(isOptions).map(section),
  );
}
