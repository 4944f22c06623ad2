// The file reader against the real kubectl, which needs no cluster for this.
import { spawnSync } from 'node:child_process';
import { Readable } from 'node:stream';
import { readManifests } from '@mcad/client';

const HEAD = 'apiVersion: x/v1\nkind: T\nmetadata: {name: a}\n';
const json = (name, more = '') =>
  `{"apiVersion":"x/v1","kind":"T","metadata":{"name":"${name}"}${more}}`;
const values = words =>
  `${HEAD}v:\n${words
    .split(' ')
    .map(word => `- ${word}\n`)
    .join('')}`;
const TWO = `${HEAD}v: |\n  é\n  😀\n---\n${HEAD}`;

const READ_ALIKE = {
  'empty documents': `---\n# c\n---\n${HEAD}--- # c\nnull\n---\n${HEAD}...\n---\n`,
  'a List': `apiVersion: v1\nkind: List\nitems:\n- ${json('a')}\n- ${json('b')}`,
  'a typed list': 'apiVersion: x/v1\nkind: TList\nitems: [metadata: {name: a}]',
  'a kind that only ends in List': HEAD.replace('T', 'AllowList'),
  'any kind with items': `${HEAD}items: [${json('b')}]`,
  'an empty List': `apiVersion: v1\nkind: List\nitems:\n---\n${HEAD}`,
  JSON: json('a', ',\n\t"v":"a\\/b\\ud83d\\ude00}","w":1,"w":1e3,"<<":{"a":1}'),
  'a JSON stream': `${json('a')}${json('b')}\n${json('c')}`,
  'JSON, then YAML': `${json('a')}\n---\n${HEAD}`,
  'YAML that looks like JSON':
    '{apiVersion: v1, kind: T, metadata: {name: a,},}',
  'a BOM': `\ufeff${TWO}`,
  'a BOM before JSON': `\ufeff${json('a')}${json('b')}`,
  'a BOM in each document': `\ufeff${HEAD}---\n\ufeff${HEAD}`,
  'UTF-16LE': Buffer.from(`\ufeff${TWO}`, 'utf16le'),
  'UTF-16BE': Buffer.from(`\ufeff${TWO}`, 'utf16le').swap16(),
  'Latin-1': Buffer.from(`${HEAD}v: é`, 'latin1'),
  CRLF: TWO.replaceAll('\n', '\r\n'),
  CR: `${HEAD}v: |\n  a\n  b\n`.replaceAll('\n', '\r'),
  'no last line break': `${HEAD}v: |\n  a`,
  'blocks of text': `${HEAD}a: |-\n  1\n\n  \tx\nb: >+\n  a\n  b\n\nc: no\n  more`,
  'anchors and merges': `${HEAD}a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {x: 0, <<: *a}\nd: {<<: *a, x: 0}\ne: {<<: [*a, *b]}\nf: {"<<": *a}\ng: {<<: {q: 1}}\nh: {<<: *a, <<: *b}\ni: &a 1\nj: *a\nk: {<<: &k {x: 1}}\nl: *k`,
  booleans: values(
    'y Y yes YES Yes yEs n no on ON off Off true TRUE tRue "on"',
  ),
  nulls: `${values('~ null Null NULL nUll')}w:\nx: {a}`,
  'octals and other bases': values(
    '0644 0o644 0O644 089 00 0x1F -0X1f 0b101 0x',
  ),
  underscores: values('1_000 _1 1_ 0_7 1__0 1_0.5 .1_0 ._1 -_1 +_ 1,000'),
  floats: values(
    'e3 . 1e3 12e03 1E+3 1.0 1.50 .5 -.5 5. 08.5 +12 -0 -0.0 1e400',
  ),
  sexagesimals: values('1:30 190:20:30.15 80:8080'),
  timestamps: values('2001-12-14 2001-12-14T21:59:43.10-05:00'),
  'large numbers': values(
    '9007199254740991 9223372036854775808 18446744073709551616 0xFFFFFFFFFFFFFFFFF',
  ),
  'keys that are not text': `${HEAD}v: {y: 1, off: 2, 010: 3, 1.0: 4, 3.10: 5, 1e3: 6, 0.0001: 7, 9007199254740993: 9}`,
  tags: `${HEAD}v: [!!str 1, !!int "1", !!float 1, !!bool "yes", !!binary aGk=, !own 1, ! 1, !!set {a}]`,
  'duplicate keys': `${HEAD}v: 1\nv: 2\nw: {a: 1}\nw: {b: 1}`,
  'tabs that do not indent': `${HEAD}v:\ta\t# c\nw: [\n\t1]`,
  'lines that continue too far left': `${HEAD}v:\n  w: [\n  1,\n2\n]\n  z: "a\nb"`,
  'a comment with no space': `${HEAD}v: "a"#c`,
  'keys that objects inherit': `${HEAD}v: {__proto__: {a: 1}, constructor: 1}`,
};

const REFUSED_BY_BOTH = {
  'a tab as indentation': `${HEAD}v:\n\ta: 1`,
  'a tab on a blank line': `${HEAD}v: 1\n\t\nw: 1`,
  'a tab after a dash': `${HEAD}v:\n-\ta`,
  'a null key': `${HEAD}v: {~: 1}`,
  'a placeholder': `${HEAD}v: {{ .Values.v }}`,
  infinity: `${HEAD}v: .inf`,
  'a merge of a scalar': `${HEAD}v: {<<: 1}`,
  'an alias in its anchor': `${HEAD}v: &a [*a]`,
  "another document's anchor": `${HEAD}v: &a 1\n---\n${HEAD}v: *a`,
  'a value against its tag': `${HEAD}v: !!int a`,
  'text after a separator': `${HEAD}--- ${json('b')}`,
  'a directive': `%YAML 1.1\n---\n${HEAD}`,
  'an array': `[${json('a')}]`,
  'an empty object': `${HEAD}---\n{}`,
  'an untyped item': 'apiVersion: v1\nkind: List\nitems: [metadata: {name: a}]',
  'YAML after a JSON stream': `${json('a')}${json('b')}\n---\n${HEAD}`,
  'UTF-16 without a mark': Buffer.from(HEAD, 'utf16le'),
};

const kubectl = input =>
  spawnSync('kubectl', 'annotate --local -f - -o json a=b'.split(' '), {
    input,
    encoding: 'utf8',
    env: { ...process.env, KUBECONFIG: '/dev/null' },
  });
const read = input => readManifests(['-'], { stdin: Readable.from([input]) });

it.each(Object.entries(READ_ALIKE))('reads as kubectl: %s', async (_, text) => {
  const { stdout, stderr } = kubectl(text);
  expect(stderr).toBe('');
  const theirs = JSON.parse(`[${stdout.replaceAll('\n}\n{', '},{')}]`);
  for (const { metadata } of theirs) delete metadata.annotations;
  const ours = (await read(text)).map(({ manifest }) => manifest);
  expect(JSON.parse(JSON.stringify(ours))).toEqual(theirs);
});

it.each(Object.entries(REFUSED_BY_BOTH))(
  'refuses as kubectl: %s',
  async (_, text) => {
    expect(kubectl(text).status).toBe(1);
    await expect(read(text)).rejects.toMatchObject({
      name: 'ManifestError',
      line: expect.any(Number),
    });
  },
);
