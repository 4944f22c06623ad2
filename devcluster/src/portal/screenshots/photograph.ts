import type { Browser, Page } from 'playwright-core';
import { showProgress } from '../../cli/terminal';
import { signInAsGuest } from '../browser';

const WIDTH = 1440;

/** A page of the portal, which is taken in both colour schemes. */
export interface Picture {
  name: string;
  path: string;
  /** Texts that show that all of it has loaded. */
  texts: string[];
  /** The title of the only card to take. */
  card?: string;
}

// A server's system-ui is often a fallback that no desktop shows.
const FONT = `:root, [data-theme-mode] {
  --bui-font-regular: Inter, 'Helvetica Neue', Helvetica, Arial, sans-serif;
}`;

async function take(page: Page, picture: Picture, scheme: string) {
  const { name, path, texts, card } = picture;
  await page.setViewportSize({ width: WIDTH, height: 600 });
  await page.goto(path);
  await page.addStyleTag({ content: FONT });
  for (const text of texts) await page.getByText(text).first().waitFor();
  // The sidebar is as high as the window, so the window has to fit the page.
  const height = await page.evaluate(
    () => document.documentElement.scrollHeight,
  );
  await page.setViewportSize({ width: WIDTH, height });
  const subject = card
    ? page.getByRole('region', { name: card, exact: true }).locator('..')
    : page;
  const file = `docs/images/${name}-${scheme}.png`;
  await subject.screenshot({ path: file, animations: 'disabled' });
  showProgress(`Wrote ${file}`);
}

/** Writes pictures of the portal at `url` into docs/images. */
export async function photograph(
  browser: Browser,
  url: string,
  pictures: Picture[],
): Promise<void> {
  for (const colorScheme of ['light', 'dark'] as const) {
    const page = await signInAsGuest(browser, url, { colorScheme });
    for (const picture of pictures) await take(page, picture, colorScheme);
    await page.close();
  }
}
