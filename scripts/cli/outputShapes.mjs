// The JSON of a command is what its run() returns, so the compiler knows its shape.
import ts from 'typescript';
import { inRepository } from '../repository.mjs';

const { TypeFlags } = ts;

const INDEX = inRepository('kubectl-plugin/src/commands/index.ts');

function scalarName(type) {
  if (type.isStringLiteral()) return `'${type.value}'`;
  if (type.flags & TypeFlags.StringLike) return 'string';
  if (type.flags & TypeFlags.NumberLike) return 'number';
  if (type.flags & TypeFlags.BooleanLike) return 'boolean';
  if (type.flags & TypeFlags.Null) return 'null';
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return 'any';
  return type.flags & TypeFlags.VoidLike ? 'absent' : undefined;
}

/** What can be at each path, such as `.items[].name`. `.*` stands for any key. */
function shapeOf(checker, result) {
  const shape = {};
  const note = (path, name) => (shape[path || '.'] ??= new Set()).add(name);
  function visit(type, path, parents) {
    if (type.isUnion()) {
      for (const each of type.types) visit(each, path, parents);
      return;
    }
    const scalar = scalarName(type);
    // The shape of a Kubernetes object is its API's business.
    const isManifest = ['apiVersion', 'kind', 'metadata'].every(name =>
      type.getProperty(name),
    );
    if (scalar || isManifest || parents.includes(type)) {
      note(path, scalar ?? (isManifest ? 'manifest' : 'object'));
      return;
    }
    const below = (child, step) =>
      child && visit(child, path + step, [...parents, type]);
    if (checker.isArrayLikeType(type)) {
      note(path, 'array');
      below(type.getNumberIndexType(), '[]');
      return;
    }
    note(path, 'object');
    below(type.getStringIndexType(), '.*');
    for (const field of type.getProperties()) {
      below(checker.getTypeOfSymbol(field), `.${field.name}`);
    }
  }
  visit(result, '', []);
  return Object.fromEntries(
    Object.keys(shape)
      .sort()
      .map(path => [path, [...shape[path]].sort().join(' | ')]),
  );
}

/** What the function of this name gives, once awaited. */
function answerOf(checker, type, name) {
  const member = checker.getTypeOfSymbol(type.getProperty(name));
  return checker.getAwaitedType(member.getCallSignatures()[0].getReturnType());
}

function resultOf(checker, commands, id) {
  const create = answerOf(checker, commands, id).getConstructSignatures();
  const result = answerOf(checker, create.at(-1).getReturnType(), 'run');
  return checker.getNonNullableType(result);
}

/** For each command, the shape of what it prints with `-o json`. */
export function outputShapes(ids) {
  const program = ts.createProgram([INDEX], {
    strict: true,
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ['lib.esnext.d.ts'],
    types: [],
  });
  const checker = program.getTypeChecker();
  const index = checker.getSymbolAtLocation(program.getSourceFile(INDEX));
  const commands = checker.getTypeOfSymbol(
    checker.tryGetMemberInModuleExports('COMMANDS', index),
  );
  return Object.fromEntries(
    ids.map(id => [id, shapeOf(checker, resultOf(checker, commands, id))]),
  );
}
