// The chart's values: types from its schema, defaults and descriptions from values.yaml.
import { parseDocument } from 'yaml';
import { read } from '../generated.mjs';
import { code, codes, described, page, table } from './markdown.mjs';
import { typeOf } from './resources.mjs';
import { rolesTable } from './roles.mjs';
import { commentAbove } from './yamlComments.mjs';

const FILE = 'controller/chart/values.yaml';
const text = read(FILE);
const root = JSON.parse(read('controller/chart/values.schema.json'));

const resolved = schema =>
  schema.$ref ? root.definitions[schema.$ref.split('/').at(-1)] : schema;

/** The longest default is a list of kinds, which their names tell well enough. */
const defaultOf = value =>
  value?.[0]?.kind
    ? codes([...new Set(value.map(({ kind }) => kind))])
    : code(JSON.stringify(value));

function rowsOf(map, { properties }, parent) {
  // Helm itself gives every chart `global`.
  const names = Object.keys(properties).filter(name => name !== 'global');
  return names.flatMap(name => {
    const schema = resolved(properties[name]);
    const path = [...parent, name];
    const pair = map.items.find(({ key }) => key.value === name);
    if (schema.properties) return rowsOf(pair.value, schema, path);
    const comment = pair && commentAbove(text, pair.key);
    return [
      [
        code(path.join('.')),
        typeOf(schema),
        pair && defaultOf(pair.value.toJSON()),
        described(comment, `${path.join('.')} in ${FILE}`),
      ],
    ];
  });
}

const HEADINGS = {
  monitoring: 'Monitoring',
  queue: 'The queue',
  rollouts: 'Roll-outs',
};

export function chartValuesPage() {
  const sections = Map.groupBy(
    rowsOf(parseDocument(text).contents, root, []),
    ([name]) => HEADINGS[/\w+/.exec(name)[0]] ?? 'The controller',
  );
  return page(
    'Chart values',
    `[${code('values.yaml')}](../../${FILE}) and its schema`,
    'Helm refuses a value that is misspelt or of the wrong type.',
    [...sections].map(([heading, rows]) => [
      `## ${heading}`,
      table(['Value', 'Type', 'Default', 'Meaning'], rows),
    ]),
    '## Roles',
    'No role for people can write a status or a replica set.',
    rolesTable(),
  );
}
