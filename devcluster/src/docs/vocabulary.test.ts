// Words that only this project used, and for which people who know Kubernetes have their own.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '../../..');

/** By what to say in their place. */
const DROPPED = {
  'equivalence class': /\bkin\b/i,
  'waiting job': /\bwaiters?\b/i,
  'admitted job': /(?<!Lease's )\bholders?\b/i,
  capacity: /\broom\b/i,
  forecast: /\boutlooks?\b/i,
  'dry run': /\brehears/i,
  scheduler: /\bplanner\b/i,
  queue: /\bin line\b(?! with| \d)|\b(head|front) of the line\b/i,
  cycle: /\b(a|each|every|next|per|single|scheduling) pass\b/i,
  leadership: /\b(leader's|its) term\b/i,
  // Kubernetes has gates, and so has a manual wave.
  check: /(?<!(scheduling|readiness|feature|at a|has a) \**)\bgates?\b/i,
};

const droppedIn = text =>
  Object.entries(DROPPED).flatMap(([instead, word]) => {
    const [found] = word.exec(text) ?? [];
    return found ? `"${found}" (say "${instead}")` : [];
  });

/** The strings of a source file that have a space. The others are names on the wire. */
function sentencesIn(source, path) {
  const sentences = [];
  const visit = node => {
    if (
      ts.isLiteralExpression(node) ||
      ts.isTemplateLiteralToken(node) ||
      ts.isJsxText(node)
    )
      sentences.push(node.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, source, ts.ScriptTarget.Latest));
  return sentences.filter(text => /\s/.test(text));
}

const proseIn = markdown => [markdown.replace(/(?<!`)`[^`\n]+`/g, '')];

function findings(paths, textsOf) {
  const files = execFileSync('git', ['ls-files', ...paths], { cwd: ROOT })
    .toString()
    .trim()
    .split('\n');
  return files.flatMap(path => {
    const content = readFileSync(join(ROOT, path), 'utf8');
    if (droppedIn(content).length === 0) return [];
    return textsOf(content, path)
      .flatMap(droppedIn)
      .map(finding => `${path}: ${finding}`);
  });
}

it('tells a sentence from a name or a comment', () => {
  const source = "// A waiter.\nf('room', `${n} pods have room`);";

  expect(sentencesIn(source, 'a.ts').flatMap(droppedIn)).toEqual([
    '"room" (say "capacity")',
  ]);
});

it('finds no dropped word in the docs', () => {
  expect(
    findings(['docs/*.md', '*README.md', 'CONTRIBUTING.md'], proseIn),
  ).toEqual([]);
});

it('finds no dropped word in a message', () => {
  const sources = ['controller', 'kubectl-plugin', 'plugins/*'].flatMap(
    folder => [`${folder}/src/*.ts`, `${folder}/src/*.tsx`],
  );

  expect(findings([...sources, ':!*.test.*'], sentencesIn)).toEqual([]);
});
