import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { ManifestError, readManifests } from '.';

const object = name => `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\n`;
const HEAD = object('a');

const read = text => readManifests(['-'], { stdin: Readable.from([text]) });
const refusal = text => read(text).then(JSON.stringify, error => error);

describe('sources', () => {
  let folder;
  const stdin = () => Readable.from([object('piped')]);
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'mcad-files-'));
    const files = {
      'b.yml': object('b'),
      'a.yaml': object('a'),
      'c.json': '{"apiVersion":"v1","kind":"Pod","metadata":{"name":"c"}}',
      'notes.txt': object('notes'),
      'a/inner.yaml': object('inner'),
      'none/README.md': '# Nothing',
    };
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), text);
    }
  });
  afterAll(() => rm(folder, { recursive: true }));

  it.each([
    [false, ['a.yaml', 'b.yml', 'c.json']],
    [true, ['a/inner.yaml', 'a.yaml', 'b.yml', 'c.json']],
  ])('reads a directory in order (recursive: %s)', async (recursive, files) => {
    const found = await readManifests([folder], { stdin: stdin(), recursive });
    expect(found.map(({ file }) => relative(folder, file))).toEqual(files);
  });

  it('reads a named file whatever its ending, and stdin once', async () => {
    const sources = ['-', join(folder, 'notes.txt'), '-'];
    expect(await readManifests(sources, { stdin: stdin() })).toMatchObject([
      { file: '<stdin>', manifest: { metadata: { name: 'piped' } } },
      { manifest: { metadata: { name: 'notes' } } },
    ]);
  });

  it('throws for the first bad source, or reports each and goes on', async () => {
    const missing = join(folder, 'gone.yaml');
    const sources = [missing, join(folder, 'none'), 'https://x.invalid/a', '-'];
    await expect(readManifests(sources, { stdin: stdin() })).rejects.toThrow(
      `${missing}: there is no such file or directory\nCheck the path.`,
    );
    const causes = [];
    const onError = ({ cause }) => causes.push(cause);
    const found = await readManifests(sources, { stdin: stdin(), onError });
    expect(found).toHaveLength(1);
    expect(causes).toEqual([
      'there is no such file or directory',
      'the directory has no .yaml, .yml or .json file',
      'URLs are not read',
    ]);
  });
});

describe('lines', () => {
  const TEXT = `${HEAD}---\n# nothing\n---\n${HEAD}base: &base\n  x: 1\nspec:\n  <<: *base\n  list:\n    - one\n    - two: 2\n`;

  it.each(['\n', '\r\n'])(
    'counts through documents that end in %j',
    async end => {
      const [, second] = await read(TEXT.replaceAll('\n', end));
      expect(second.line).toBe(7);
      expect(second.lineOf(['spec'])).toBe(12);
      expect(second.lineOf(['spec', 'x'])).toBe(11);
      expect(second.lineOf(['spec', 'list', 1, 'two'])).toBe(16);
      expect(second.lineOf(['spec', 'list', 7, 'absent'])).toBe(14);
    },
  );

  it('counts through a JSON stream and into a List', async () => {
    const pod = { apiVersion: 'v1', kind: 'Pod' };
    const list = { apiVersion: 'v1', kind: 'List', items: [pod] };
    const text = [pod, list].map(each => JSON.stringify(each, null, 2));
    const found = await read(text.join('\n'));
    expect(found.map(each => each.lineOf(['kind']))).toEqual([3, 11]);
  });
});

it('gives each alias a copy of its own', async () => {
  const [{ manifest }] = await read(`${HEAD}a: &a {x: 1}\nb: *a\n`);
  expect(manifest.b).toEqual({ x: 1 });
  expect(manifest.b).not.toBe(manifest.a);
});

it.each([
  ['v: 1\nv: 2', 5, '"v" is given twice, and the one on line 4 is ignored'],
  ['a: &a {x: 1}\nb:\n  x: 2\n  <<: *a', 7, 'replaces the "x" of line 6'],
  ['v: caf\xe9', 4, 'not valid UTF-8'],
])('warns of %j', async (text, line, cause) => {
  const [{ warnings }] = await read(Buffer.from(HEAD + text, 'latin1'));
  expect(warnings).toMatchObject([
    { line, cause: expect.stringContaining(cause) },
  ]);
});

it.each([
  ['# only a comment\n---\n', undefined, 'there is no object in it'],
  [`${HEAD}---\n${HEAD}v:\n\tw: 1`, 9, 'indented with a tab'],
  [`${HEAD}v: {{ .Values.v }}`, 4, 'placeholder is not filled in'],
  [`${HEAD}v: {{ .Values.a }}-b`, 4, 'placeholder is not filled in'],
  [`${HEAD}v: a: b`, 4, 'not valid YAML or JSON'],
  [`${HEAD}v: "open\nw: 1\nx: 2`, 4, 'Missing closing "quote'],
  [`${HEAD}v: {1.23456789: a}`, 4, 'a key reads as a number'],
  [`${HEAD}v: *gone`, 4, '*gone has no anchor'],
  [`${HEAD}v: \x1b[31m`, 4, 'control character (U+001B)'],
  [`${HEAD}v: 9007199254740993`, 4, 'would lose digits'],
  [`${HEAD}...\n${HEAD}`, 5, 'kubectl would silently skip'],
  [`${HEAD}---\n${HEAD}`.replaceAll('\n', '\r'), 5, 'would silently skip'],
  [`%YAML 1.2\n---\n${HEAD}`, 1, 'no % directive'],
  ['apiVersion: v1\nKind: Pod', 2, 'has no kind'],
  ['error: at: "line\n'.repeat(1000), 1, 'not valid YAML or JSON'],
  ['kind: Pod', 1, 'has no apiVersion'],
  ['- apiVersion: v1\n  kind: Pod', 1, 'a list, not a Kubernetes object'],
])('refuses %j', async (text, line, cause) => {
  const error = await refusal(text);
  expect(error).toBeInstanceOf(ManifestError);
  expect(error).toMatchObject({
    file: '<stdin>',
    line,
    cause: expect.stringContaining(cause),
    fix: expect.stringMatching(/\.$/),
  });
});

describe('limits', () => {
  it('stops reading an endless input at the size limit', async () => {
    let mebibytes = 0;
    async function* endless() {
      for (;;) {
        mebibytes++;
        yield Buffer.alloc(2 ** 20, '#');
      }
    }
    await expect(readManifests(['-'], { stdin: endless() })).rejects.toThrow(
      'larger than the limit of 4 MiB',
    );
    expect(mebibytes).toBe(5);
  });

  const nested = levels => '['.repeat(levels) + ']'.repeat(levels);

  it('takes 100 levels', async () => {
    expect(await read(`${HEAD}v: ${nested(99)}`)).toHaveLength(1);
  });

  it.each([
    ['one level more', `${HEAD}v: ${nested(100)}`],
    ['a million levels', `${HEAD}v: ${nested(1e6)}`],
    ['the same in JSON', `{"v": ${nested(1e6)}}`],
    ['the same over many lines', `{"v": ${'[\n'.repeat(1e5)}`],
    ['the same in dashes', `${HEAD}v:\n${'- '.repeat(1e6)}a`],
    ['depth by alias', `${HEAD}a: &a ${nested(99)}\nb: [*a]`],
  ])('refuses %s', async (_, text) => {
    expect((await refusal(text)).cause).toContain('limit of 100 levels');
  });

  const levels = Array.from(
    { length: 30 },
    (_, i) => `l${i + 1}: &l${i + 1} [${`*l${i}, `.repeat(9)}]`,
  );
  it.each([
    ['aliases of aliases', `l0: &l0 []\n${levels.join('\n')}`],
    [
      'many of a long text',
      `a: &a ${'x'.repeat(1e6)}\nb: [${'*a, '.repeat(9)}]`,
    ],
  ])('refuses %s', async (_, text) => {
    expect((await refusal(HEAD + text)).cause).toBe(
      'the aliases of this file expand to more than the limit of 4 MiB',
    );
  });
});

describe('an encoding that is not read', () => {
  const utf16 = text => Buffer.from(text, 'utf16le');
  const utf32 = text =>
    Buffer.from(Uint32Array.from(text, each => each.codePointAt(0)).buffer);

  it.each([
    ['UTF-16 needs a byte-order mark', utf16(HEAD)],
    ['UTF-16 needs a byte-order mark', utf16(HEAD).swap16()],
    ['UTF-32 is not read', utf32(HEAD)],
    ['UTF-32 is not read', utf32(HEAD).swap32()],
    ['UTF-32 is not read', utf32(`\ufeff${HEAD}`)],
    ['UTF-32 is not read', utf32(`\ufeff${HEAD}`).swap32()],
  ])('is named: %s (%#)', async (words, bytes) => {
    expect(await refusal(bytes)).toMatchObject({
      line: 1,
      fix: expect.stringContaining(words),
    });
  });
});
