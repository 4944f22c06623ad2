// Every constant that holds one of our keys says in its TSDoc what the key is, and who sets it:
// "Annotation that you set on a wrapper: …", or "Label that mcad sets on pods: …".
import { code, described, page, table } from './markdown.mjs';
import {
  declarations,
  docOf,
  fileOf,
  nameOf,
  propertiesOf,
  valueOf,
} from './source.mjs';

const OUR_KEY =
  /^(?:[\w.-]*(?:mcad\.dev|datadoghq\.com|codeflare\.dev[.\w]*)|backstage\.io)\/(?!v\d)[\w-]*$/;
const FORM =
  /^(Label|Annotation|Taint|Finalizer|Label and annotation) that (you set|mcad sets|others set) on (.+?): (.)(.*)$/s;
const HEADINGS = {
  'you set': 'What you set',
  'mcad sets': 'What mcad sets',
  'others set': 'What other programs set',
};

function entryOf(node) {
  const [, kind, setter, place, first, rest] = FORM.exec(docOf(node)) ?? [];
  const key = valueOf(node.initializer);
  if (!kind) return { key, file: fileOf(node), name: nameOf(node) };
  return { key, kind, setter, place, meaning: first.toUpperCase() + rest };
}

export function annotationsPage() {
  const entries = declarations
    .flatMap(each => [each, ...propertiesOf(each)])
    .map(entryOf)
    .filter(({ key }) => typeof key === 'string');
  const listed = entries.filter(({ kind }) => kind);
  // `spec.managedBy` has the form of a key, and is none.
  const keys = entries.filter(
    ({ key }) => OUR_KEY.test(key) && !key.endsWith('-controller'),
  );
  for (const { key, file } of keys) {
    described(
      listed.find(each => each.key === key)?.meaning,
      `${key} in ${file}, in the form "Annotation that mcad sets on a wrapper: …",`,
    );
  }
  const row = ({ key, kind, meaning }) => [
    code(key.endsWith('/') ? `${key}…` : key),
    kind,
    meaning,
  ];
  const byKey = (a, b) => a.key.localeCompare(b.key, 'en');
  return page(
    'Labels, annotations and taints',
    'the constants that hold the keys',
    Object.entries(HEADINGS).map(([setter, heading]) => {
      const own = listed.filter(each => each.setter === setter).sort(byKey);
      const byPlace = Object.groupBy(own, ({ place }) => place);
      return [
        own.length ? `## ${heading}` : '',
        Object.keys(byPlace)
          .sort()
          .map(place => [
            `### ${setter === 'you set' ? 'On' : 'Found on'} ${place}`,
            table(['Key', 'Kind', 'Meaning'], byPlace[place].map(row)),
          ]),
      ];
    }),
  );
}
