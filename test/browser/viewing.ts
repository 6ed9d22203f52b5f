import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { test as base, expect } from 'vitest';
import { type Drawable, type PageOptions, timelinePage } from '../../sim/report/page.js';

/** All tests share one tab, since a new one costs more than most of them. */
export let page: Page;
/** That of the test that is running. */
export let folder: string;

export const test = base.extend<{ trouble: string[]; each: undefined }>({
  trouble: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads what a fixture needs from this pattern
    async ({}, use) => {
      const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
        .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, name)))
        .find(existsSync);
      if (!executablePath) throw new Error('these tests need chromium or google-chrome on the PATH');
      const browser = await chromium.launch({ executablePath, args: ['--disable-smooth-scrolling'] });
      page = await browser.newPage({ offline: true });
      const trouble: string[] = [];
      page.on('pageerror', (error) => trouble.push(error.message));
      page.on('console', (message) => trouble.push(message.text()));
      page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
      await use(trouble);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  each: [
    async ({ trouble }, use) => {
      folder = mkdtempSync(join(tmpdir(), 'timeline-'));
      await page.setViewportSize({ width: 1440, height: 800 });
      await use(undefined);
      rmSync(folder, { recursive: true });
      expect(trouble.splice(0)).toEqual([]);
    },
    { auto: true },
  ],
});

export async function open(run: Drawable, options: PageOptions = {}, hash = '') {
  const file = join(folder, 'page.html');
  writeFileSync(file, timelinePage(run, { title: 'A story', ...options }));
  await visit(pathToFileURL(file).href + hash);
}

export async function visit(url: string) {
  await page.goto(url);
  await page.waitForSelector('#panel .note', { state: 'attached' });
}

export async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

export const squeezed = (text: string) => text.replace(/\s+/g, ' ').trim();
export const textOf = async (selector: string) => squeezed(await page.locator(selector).innerText());
export const textsOf = async (selector: string) => (await page.locator(selector).allInnerTexts()).map(squeezed);
export const chosen = () => textOf('.row.chosen');
export const lanes = () =>
  page.locator('#heads span').evaluateAll((all) => all.map((each) => each.getAttribute('title')));

/** The middle of each, in the window. */
export function middlesOf(selector: string) {
  return page.locator(selector).evaluateAll((all) =>
    all.map((each) => {
      const { x, y, width, height } = each.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }),
  );
}

/** Scrolls from the top to the bottom, and gives for each screen its rows, as they read, and its zombies' bars. */
export function screens() {
  return page.locator('#scroller').evaluate((scroller) => {
    const seen = [];
    for (let top = 0; top < scroller.scrollHeight; top += scroller.clientHeight) {
      scroller.scrollTop = top;
      scroller.dispatchEvent(new Event('scroll'));
      const rows = [...scroller.querySelectorAll('.row:not(.fold) .words')];
      seen.push({
        rows: rows.map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim()),
        zombies: scroller.querySelectorAll('.span.zombie').length,
      });
    }
    return seen;
  });
}
