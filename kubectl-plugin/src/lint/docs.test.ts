import Ajv from 'ajv';
import { marked } from 'marked';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { parse } from 'yaml';
import { lintFiles } from './lintFiles';

const ROOT = join(__dirname, '../../..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

const PAGES = globSync(
  ['*.md', 'docs/**/*.md', '{*,plugins/*,examples/*}/README.md'],
  { cwd: ROOT },
);
const HEREDOC = /<<-? ?['"]?(\w+).*\n((?:.*\n)*?)\1$/gm;

/** A page's `yaml` blocks, and the heredocs of its commands. */
function examplesOf(markdown: string): string[] {
  const found: string[] = [];
  void marked.walkTokens(
    marked.lexer(markdown),
    ({ type, lang, text }: any) => {
      if (type !== 'code') return;
      if (/^ya?ml\b/.test(lang)) found.push(text);
      if (/^(sh|bash|console)\b/.test(lang)) {
        found.push(...[...text.matchAll(HEREDOC)].map(match => match[2]));
      }
    },
  );
  return found;
}

const isMap = value => value?.constructor?.name === 'Object';

/** As Helm lays a values file over the chart's own. */
function overlay(base, values) {
  if (!isMap(base) || !isMap(values)) return values;
  const laid = Object.keys(values).map(k => [k, overlay(base[k], values[k])]);
  return { ...base, ...Object.fromEntries(laid) };
}

const DEFAULTS = parse(read('controller/chart/values.yaml'));
const fitsChart = new Ajv({ strict: false }).compile(
  JSON.parse(read('controller/chart/values.schema.json')),
);

/** An example is a manifest, unless its first line is `# values.yaml` or `# Part of …`. */
async function problemsOf(yaml: string): Promise<string[]> {
  if (yaml.startsWith('# values.yaml\n')) {
    if (fitsChart(overlay(DEFAULTS, parse(yaml)))) return [];
    return fitsChart.errors!.map(e => `${e.instancePath} ${e.message}`);
  }
  if (yaml.startsWith('# Part of ')) {
    parse(yaml);
    return [];
  }
  const stdin = Readable.from([Buffer.from(yaml)]);
  const { findings } = await lintFiles(['-'], { stdin });
  return findings.map(({ line, cause }) => `line ${line}: ${cause}`);
}

const EXAMPLES = PAGES.flatMap(page =>
  examplesOf(read(page)).map((yaml, at) => ({ page, number: at + 1, yaml })),
);

it.each(EXAMPLES)('finds no fault in example $number of $page', async each => {
  expect(await problemsOf(each.yaml)).toEqual([]);
});

it('takes blocks and heredocs, also within a list', () => {
  const page = [
    '- Save:\n\n  ```yaml\n  a: 1\n  ```',
    "```console\n$ kubectl apply -f - <<'EOF'\nb: 2\nEOF\ncreated\n```",
  ].join('\n\n');

  expect(examplesOf(page)).toEqual(['a: 1', 'b: 2\n']);
});

it.each([
  ['a fragment with no mark', 'replicas: 2'],
  ['a value that the chart lacks', '# values.yaml\nqueue: { preempt: true }'],
  ['a value of the wrong type', '# values.yaml\nreplicas: two'],
  [
    'a misspelt field',
    'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndate: {}',
  ],
])('finds fault with %s', async (_, yaml) => {
  expect(await problemsOf(yaml)).not.toEqual([]);
});

it('parses a marked fragment', async () => {
  await expect(problemsOf('# Part of a Job\na: [')).rejects.toThrow('line 2');
});
