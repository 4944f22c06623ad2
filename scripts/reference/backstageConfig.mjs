// The keys of app-config.yaml, from the declarations that Backstage itself validates it with.
import ts from 'typescript';
import { code, described, page, table } from './markdown.mjs';
import { docOf, nameOf, parse, tagOf } from './source.mjs';

const FILE = 'plugins/mcad-backend/config.d.ts';

function rowsOf({ members = [] }, parent) {
  return members.flatMap(member => {
    const path = parent + nameOf(member);
    const [element] = member.type.typeArguments ?? [];
    const plain = ts.isTypeLiteralNode(member.type)
      ? 'object'
      : member.type.getText();
    const row = [
      code(path),
      [
        element ? 'list' : plain.replace(/^(\w+)\[\]$/, 'list of $1'),
        !member.questionToken && 'required',
        tagOf(member, 'visibility'),
      ]
        .filter(Boolean)
        .join(', '),
      described(docOf(member), `${path} in ${FILE}`),
    ];
    const below = `${path}${element ? '[]' : ''}.`;
    return [row, ...rowsOf(element ?? member.type, below)];
  });
}

export const backstageConfigPage = () =>
  page(
    'Backstage configuration',
    `[${code('config.d.ts')}](../../${FILE})`,
    "These keys go in Backstage's `app-config.yaml`. [Routes and permissions](routes.md) has the names that a grant or a policy can use.",
    table(
      ['Key', 'Type', 'Meaning'],
      rowsOf(parse(FILE).statements.find(ts.isInterfaceDeclaration), ''),
    ),
  );
