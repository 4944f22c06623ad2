import GithubSlugger from 'github-slugger';
import { posix } from 'node:path';
import {
  markdownFiles,
  readPage,
  repositoryFiles,
  tokensOf,
} from './__fixtures__/markdown';

const INDEX = 'docs/README.md';
const FILES = repositoryFiles();
const HAS_SCHEME = /^([a-z][a-z\d+.-]*:|\/\/)/i;

const attributes = (html: string, names: string) =>
  [...html.matchAll(new RegExp(`\\s(?:${names})="([^"]*)"`, 'g'))].map(
    match => match[1],
  );

/** Where the relative links and pictures of a page lead, as paths from the root. */
function linksOf(page: string, markdown = readPage(page)) {
  // A note is read in the reference page that it is merged into.
  const readAt = page.replace('scripts/reference/notes/', 'docs/reference/');
  return tokensOf(markdown)
    .flatMap(token => {
      if (token.type === 'html')
        return attributes(token.raw, 'href|src|srcset');
      return token.type === 'link' || token.type === 'image' ? token.href : [];
    })
    .filter(href => !HAS_SCHEME.test(href))
    .map(href => {
      const [target, anchor] = href.split('#').map(decodeURIComponent);
      const from = target.startsWith('/') ? '.' : posix.dirname(readAt);
      const path = target
        ? posix.join(from, target).replace(/\/$/, '')
        : readAt;
      return { href, path, anchor };
    });
}

function plainText(token): string {
  if (token.type === 'html') return '';
  return token.tokens?.map(plainText).join('') ?? token.text;
}

/** As GitHub makes them. */
function anchorsOf(markdown: string): string[] {
  const slugger = new GithubSlugger();
  return tokensOf(markdown).flatMap(token => {
    if (token.type === 'html') return attributes(token.raw, 'id|name');
    return token.type === 'heading' ? slugger.slug(plainText(token)) : [];
  });
}

const ANCHORS = new Map(
  markdownFiles().map(page => [page, anchorsOf(readPage(page))]),
);

function brokenLinks(page: string, markdown?: string): string[] {
  const leadsSomewhere = ({ path, anchor }) =>
    anchor
      ? ANCHORS.get(path)?.includes(anchor)
      : FILES.some(file => `${file}/`.startsWith(`${path}/`));
  return linksOf(page, markdown)
    .filter(link => !leadsSomewhere(link))
    .map(link => link.href);
}

it.each(markdownFiles())('%s has no broken link, picture or anchor', page => {
  expect(brokenLinks(page)).toEqual([]);
});

it('leads from the index to every page of the docs', () => {
  const reached = new Set([INDEX]);
  for (const page of reached) {
    if (!ANCHORS.has(page)) continue;
    for (const { path } of linksOf(page)) reached.add(path);
  }
  const docs = markdownFiles().filter(file => file.startsWith('docs/'));

  expect(docs).toContain(INDEX);
  expect(docs.filter(file => !reached.has(file))).toEqual([]);
});

it('tells a broken link of each kind from a sound one', () => {
  const markdown = [
    '[a](#tasks) [b](../examples/) [c](https://example.com/x) `[d](code.md)`',
    '[e](gone.md) [f](../README.md#gone) ![g](gone.png) <img src="gone.svg">',
    '| Table |\n| - |\n| [h][label] |',
    '[label]: task',
  ].join('\n\n');

  expect(brokenLinks(INDEX, markdown)).toEqual([
    'gone.md',
    '../README.md#gone',
    'gone.png',
    'gone.svg',
    'task',
  ]);
});

it('numbers headings that repeat, and drops their markup', () => {
  expect(anchorsOf('# `a.b[]` & [c](d)\n# Next\n# Next')).toEqual([
    'ab--c',
    'next',
    'next-1',
  ]);
});
