// The portal's permissions, and the rules that a policy can put on them.
import ts from 'typescript';
import { code, codes, described, sentence, table } from './markdown.mjs';
import {
  declarationOf,
  docOf,
  nameOf,
  nodesIn,
  nodesUnder,
  property,
  valueOf,
} from './source.mjs';

function permissionRows(common) {
  // An export is one permission, or one for each action.
  const exportOf = permission =>
    Object.keys(common).find(
      name =>
        /Permissions?$/.test(name) &&
        !Array.isArray(common[name]) &&
        [common[name], ...Object.values(common[name])].includes(permission),
    );
  return [...Map.groupBy(common.mcadPermissions, exportOf)].map(
    ([name, permissions]) => [
      codes(permissions.map(each => each.name)),
      [...new Set(permissions.map(each => each.attributes.action))].join(', '),
      code(name),
      described(docOf(declarationOf(name)), name),
    ],
  );
}

function ruleRow({ parent, arguments: [rule] }) {
  const parameters = nodesIn(
    property(rule, 'paramsSchema'),
    ts.isPropertyAssignment,
  );
  return [
    code(valueOf(property(rule, 'name'))),
    code(`${nameOf(parent)}({ ${parameters.map(nameOf).join(', ')} })`),
    sentence(valueOf(property(rule, 'description'))),
  ];
}

const isRule = node =>
  ts.isCallExpression(node) && node.expression.text === 'createPermissionRule';

export const permissionSections = common => [
  '## Permissions',
  `All have the resource type ${code(common.MCAD_RESOURCE_TYPE)}. Those that end in \`.read\` need no grant, and the others need one in [\`mcad.grants\`](backstage-config.md).`,
  table(['Permission', 'Action', 'Export', 'Meaning'], permissionRows(common)),
  '## Permission rules',
  'The same conditions filter rows, counts, filter choices and signals. A cluster is listed when they hold for it, or for a namespace in it that they or `mcad.owners` name. A resource reference is `cluster/namespace`.',
  table(
    ['Rule', 'In `mcadConditions`', 'Meaning'],
    nodesUnder('plugins/mcad-backend', isRule).map(ruleRow),
  ),
];
