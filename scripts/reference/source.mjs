// Reads the product's source as syntax trees. Things are found by name, so files are free to move.
import { globSync } from 'node:fs';
import ts from 'typescript';
import { read } from '../generated.mjs';
import { inRepository } from '../repository.mjs';

export const parse = path =>
  ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true);

const files = globSync('{controller,kubectl-plugin,plugins/*}/src/**/*.ts', {
  cwd: inRepository('.'),
})
  .filter(path => !/\.test\.|__fixtures__/.test(path))
  .sort()
  .map(parse);

export const fileOf = node => node.getSourceFile().fileName;
export const nameOf = node => node.name?.text;

/** The nodes at or below `root` that pass the test. */
export function nodesIn(root, test) {
  const found = [];
  (function visit(node) {
    if (test(node)) found.push(node);
    ts.forEachChild(node, visit);
  })(root);
  return found;
}

export const nodesUnder = (folder, test) =>
  files
    .filter(({ fileName }) => fileName.startsWith(folder))
    .flatMap(file => nodesIn(file, test));

const declarationsOf = ({ statements }) =>
  statements.flatMap(each => each.declarationList?.declarations ?? [each]);

/** Every declaration at the top of a file. */
export const declarations = files.flatMap(declarationsOf).filter(nameOf);

export function declarationOf(name, folder = '') {
  const found = declarations.find(
    each => nameOf(each) === name && fileOf(each).startsWith(folder),
  );
  if (!found) throw new Error(`${folder || 'the source'} declares no ${name}`);
  return found;
}

const withoutCast = node =>
  ts.isAsExpression(node) || ts.isSatisfiesExpression(node)
    ? withoutCast(node.expression)
    : node;

/** The properties of a constant that is an object, or else none. */
export const propertiesOf = ({ initializer }) => [
  ...((initializer && withoutCast(initializer).properties) ?? []),
];

export const property = (object, name) =>
  object.properties?.find(each => nameOf(each) === name)?.initializer;

/** The value of an expression of literals and constants, or else undefined. */
export function valueOf(expression) {
  const node = expression && withoutCast(expression);
  if (!node) return undefined;
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(valueOf);
  if (ts.isIdentifier(node)) {
    const isIt = each => nameOf(each) === node.text;
    const own = declarationsOf(node.getSourceFile()).find(isIt);
    const isConstant = /^[A-Z_]+$/.test(node.text);
    return valueOf(
      (own ?? (isConstant && declarations.find(isIt)))?.initializer,
    );
  }
  if (ts.isTemplateExpression(node)) {
    const parts = node.templateSpans.flatMap(span => [
      valueOf(span.expression),
      span.literal.text,
    ]);
    return parts.includes(undefined)
      ? undefined
      : node.head.text + parts.join('');
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const [left, right] = [node.left, node.right].map(valueOf);
  return { '*': left * right, '**': left ** right }[
    node.operatorToken.getText()
  ];
}

const commentsOf = node => {
  const holder = ts.isVariableDeclaration(node) ? node.parent.parent : node;
  return holder.jsDoc?.at(-1);
};

const textOf = comment =>
  ts.getTextOfJSDocComment(comment)?.replace(/\{@link (.+?)\s*\}/g, '`$1`');

/** A declaration's TSDoc, without its tags. */
export const docOf = node => textOf(commentsOf(node)?.comment);

/** The text of one tag of a declaration's TSDoc. */
export const tagOf = (node, name) =>
  textOf(
    commentsOf(node)?.tags?.find(({ tagName }) => tagName.text === name)
      ?.comment,
  );
