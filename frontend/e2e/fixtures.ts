import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Rejoin } from './rejoin';

export { expect };

interface Fixtures {
  /** How many bots play. Set it with `test.use({ bots: 6 })`. */
  bots: number;
  /** Further flags for `rejoin serve`. */
  serveArgs: string[];
  rejoin: Rejoin;
  /** Signs in, as the admin unless given a key, and shows a view such as `/live?player=ana`. */
  open: (view: string, key?: string) => Promise<void>;
  /** Shows a view to a second person, who has a browser and a key of their own. */
  colleague: (view: string, role: string) => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  bots: [0, { option: true }],
  serveArgs: [[], { option: true }],

  rejoin: async ({ bots, serveArgs }, use) => {
    const data = await mkdtemp(join(tmpdir(), 'rejoin-e2e-'));
    const rejoin = new Rejoin(data, ['--bots', String(bots), ...serveArgs]);
    await rejoin.start();
    await use(rejoin);
    await rejoin.stop();
    await rm(data, { recursive: true });
  },

  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) errors.push(message.text());
    });
    await use(page);
    expect(errors, 'errors on the page').toEqual([]);
  },

  open: async ({ page, rejoin }, use) => {
    await use((view, key) => show(page, rejoin, view, key ?? rejoin.key));
  },

  colleague: async ({ browser, rejoin }, use) => {
    const context = await browser.newContext();
    await use(async (view, role) => {
      const { key } = await rejoin.api<{ key: string }>('POST', '/keys', { name: 'bea', role });
      const page = await context.newPage();
      await show(page, rejoin, view, key);
      return page;
    });
    await context.close();
  },
});

async function show(page: Page, rejoin: Rejoin, view: string, key: string): Promise<void> {
  await page.goto(rejoin.origin + '/healthz');
  await page.evaluate((key) => localStorage.setItem('rejoin.key', key), key);
  await page.goto(`${rejoin.origin}/#${view}`);
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
}

/** Fails on anything that axe finds in what the page shows now. */
export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary ?? ''}`),
  );
  expect(found).toEqual([]);
}
