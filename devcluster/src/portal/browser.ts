import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  chromium,
  type Browser,
  type BrowserContextOptions,
  type Page,
} from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Starts the Chromium or Chrome that is on the PATH, without a window. */
export function launchChromium(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = NAMES.flatMap(name =>
    folders.map(folder => join(folder, name)),
  ).find(path => existsSync(path));
  if (!executablePath) {
    throw new Error(
      'No Chromium is on the PATH: run scripts/install-chromium.',
    );
  }
  // Playwright itself turns off updates, sync and other background requests.
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic'],
  });
}

/** A page in a new browser profile, signed in to the portal at `url` as its guest. */
export async function signInAsGuest(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const context = await browser.newContext({
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    ...options,
  });
  const page = await context.newPage();
  await page.goto('/');
  await page.getByRole('button', { name: 'Enter' }).click();
  await page.getByRole('search').waitFor();
  return page;
}
