// Each entry of a constant named `…_LIMITS`, and each constant with the TSDoc tag `@limit`.
import { described, page, table } from './markdown.mjs';
import {
  declarations,
  docOf,
  fileOf,
  nameOf,
  propertiesOf,
  tagOf,
  valueOf,
} from './source.mjs';

/** The first that matches a limit's file is its section. */
const SECTIONS = {
  'The portal': /mcad-(backend|common)\//,
  'Files and simulations': /\/(files|simulate)\//,
  'Roll-outs': /\/rollout\//,
  'Jobs and the queue': /./,
};

function rowOf(node) {
  const what = `the limit ${nameOf(node)} in ${fileOf(node)}`;
  const value = valueOf(node.initializer);
  if (!Number.isFinite(value)) throw new Error(`${what} is no plain number`);
  return [
    described(tagOf(node, 'limit') ?? docOf(node), what),
    value.toLocaleString('en'),
  ];
}

export function limitsPage() {
  const limits = declarations
    .filter(node => nameOf(node).endsWith('_LIMITS') || tagOf(node, 'limit'))
    .flatMap(node => (propertiesOf(node).length ? propertiesOf(node) : node));
  const sections = Map.groupBy(limits, node =>
    Object.keys(SECTIONS).find(name => SECTIONS[name].test(fileOf(node))),
  );
  return page(
    'Limits',
    'the constants that enforce them',
    Object.keys(SECTIONS)
      .reverse()
      .filter(name => sections.has(name))
      .map(name => [
        `## ${name}`,
        table(['What', 'At most'], sections.get(name).map(rowOf)),
      ]),
  );
}
