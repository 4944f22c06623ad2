// The fields of each custom resource, from the CRDs that the schemas give.
import { parseAllDocuments } from 'yaml';
import { read } from '../generated.mjs';
import { code, codes, described, page, table } from './markdown.mjs';

const crds = ['queue-crds', 'rollout-crds', 'kept-log-crd']
  .map(name => read(`controller/chart/generated/${name}.yaml`))
  .flatMap(text => parseAllDocuments(text, { version: '1.1' }))
  .map(document => document.toJS().spec);

/** Kubernetes describes these itself. Each is known by fields that it has. */
const KUBERNETES_TYPES = {
  LabelSelector: ['matchLabels', 'matchExpressions'],
  NodeSelectorTerm: ['matchFields', 'matchExpressions'],
  PodTemplateSpec: ['metadata', 'spec'],
  ResourceRequirements: ['requests', 'limits'],
};
const CONDITION = ['type', 'status', 'reason', 'lastTransitionTime'];

function kubernetesType({ properties = {} }) {
  if (CONDITION.every(name => name in properties)) return 'Condition';
  const names = String(Object.keys(properties).sort());
  return Object.keys(KUBERNETES_TYPES).find(
    type => String(KUBERNETES_TYPES[type].toSorted()) === names,
  );
}

export function typeOf(schema) {
  const { type, items, additionalProperties: values } = schema;
  if (schema.enum) return codes(schema.enum);
  if (items) return `list of ${typeOf(items)}`;
  if (values?.constructor === Object) return `map of ${typeOf(values)}`;
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  return kubernetesType(schema) ?? [type ?? 'quantity'].flat().join(' or ');
}

const elementOf = schema => (schema.items ? elementOf(schema.items) : schema);

const isUnused = ({ description }) => /, and not used\.$/.test(description);

function fieldsOf(schema) {
  const element = elementOf(schema);
  const isOpaque = isUnused(schema) || kubernetesType(element);
  return isOpaque ? [] : Object.entries(element.properties ?? {});
}

/** Deep in a status, a plain value such as `name` is told by the description of what holds it. */
const speaksForItself = (path, schema) =>
  !schema.description &&
  !fieldsOf(schema).length &&
  /^status\.(?!mcad\.\w+$).*\./.test(path);

function rowsOf(kind, parent, schema) {
  const { required = [] } = elementOf(schema);
  return fieldsOf(schema).flatMap(([name, field]) => {
    const path = `${parent}.${name}`;
    if (isUnused(field) || speaksForItself(path, field)) return [];
    const below = field.items ? `${path}[]` : path;
    const isRequired = path.startsWith('spec') && required.includes(name);
    const row = [
      code(path.replace(/^\w+\./, '')),
      typeOf(field) + (isRequired ? ', required' : ''),
      field.default === undefined ? '' : code(JSON.stringify(field.default)),
      [
        described(field.description, `${kind}'s ${path}`),
        field.maxItems && `At most ${field.maxItems}.`,
        ...othersIn(below, field),
      ]
        .filter(Boolean)
        .join(' '),
    ];
    return [row, ...rowsOf(kind, below, field)];
  });
}

/** Names the fields that get no row. */
function othersIn(path, schema) {
  const named = test =>
    codes(
      fieldsOf(schema)
        .filter(([name, field]) => test(field, `${path}.${name}`))
        .map(([name]) => name),
    );
  const plain = named((field, at) => speaksForItself(at, field));
  const unused = named(isUnused);
  return [
    plain && `It has ${plain}.`,
    unused && `Accepted, and not used: ${unused}.`,
  ];
}

function section({ group, names, scope, versions }, level) {
  const { description, properties } = versions[0].schema.openAPIV3Schema;
  const { kind, plural, shortNames = [] } = names;
  const served = codes(versions.map(({ name }) => `${group}/${name}`));
  return [
    described(description, kind),
    `${served}; ${scope === 'Cluster' ? 'cluster-scoped' : 'namespaced'}. kubectl knows it as ${codes([plural, ...shortNames])}.`,
    ['spec', 'status']
      .filter(part => properties[part])
      .map(part => [
        `${level} ${kind} ${part}`,
        properties[part].description,
        table(
          ['Field', 'Type', 'Default', 'Meaning'],
          rowsOf(kind, part, properties[part]),
        ),
        othersIn(part, properties[part]),
      ]),
  ];
}

const PAGES = {
  appwrapper: ['AppWrapper', /^AppWrapper$/],
  quotasubtree: ['QuotaSubtree', /^QuotaSubtree$/],
  queuestatus: ['QueueStatus', /^QueueStatus$/],
  extendeddaemonset: ['ExtendedDaemonSet', /^ExtendedDaemon/],
  'other-resources': ['Other resources', /./],
};

export function resourcePages() {
  const byPage = Map.groupBy(crds, ({ names }) =>
    Object.keys(PAGES).find(name => PAGES[name][1].test(names.kind)),
  );
  const body = kinds =>
    kinds.length === 1
      ? section(kinds[0], '##')
      : kinds.map(crd => [`## ${crd.names.kind}`, section(crd, '###')]);
  return Object.fromEntries(
    [...byPage].map(([name, kinds]) => [
      name,
      () =>
        page(
          PAGES[name][0],
          'the schemas in `plugins/mcad-core`',
          '`kubectl explain` gives the same descriptions. [Labels and annotations](annotations.md) and [reasons and conditions](reasons.md) have pages of their own.',
          body(kinds),
        ),
    ]),
  );
}
