import { markdownFiles, readPage } from './__fixtures__/markdown';

// Of the reference only the notes are hand-written, and users need not read what is for contributors.
const USER_PAGE =
  /^(README\.md$|docs\/(?!reference\/|contributing\/)|scripts\/reference\/notes\/)/;

/** Counted as by `wc -w`, so commands, output and tables count too. */
const PAGES = markdownFiles()
  .filter(page => USER_PAGE.test(page))
  .map(page => ({ page, words: readPage(page).match(/\S+/g)?.length ?? 0 }));

it.each(PAGES)('$page has at most 1,500 words', ({ words }) => {
  expect(words).toBeLessThanOrEqual(1500);
});

it('keeps the hand-written pages for users under 20,000 words', () => {
  const total = PAGES.reduce((sum, { words }) => sum + words, 0);

  expect(total).toBeLessThan(20_000);
});
