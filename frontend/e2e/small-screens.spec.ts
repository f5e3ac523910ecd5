import type { Page } from '@playwright/test';
import { staleRestore } from './drops';
import { expect, test } from './fixtures';
import { importDrops } from './imports';

test.use({ bots: 2, viewport: { width: 390, height: 844 } });

/** Names a page or table that scrolls sideways, and each control that reaches past an edge. */
function overflowing(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const scrolling = [...document.querySelectorAll('html, main, :has(> table)')].filter(
      ({ scrollWidth, clientWidth }) => scrollWidth > clientWidth,
    );
    const outside = [...document.querySelectorAll('a, button, input, select, textarea, summary')].filter(
      (element) => {
        const { left, right } = element.getBoundingClientRect();
        return element.checkVisibility() && (left < 0 || right > innerWidth);
      },
    );
    return [...scrolling, ...outside].map(
      ({ tagName, textContent }) => `${tagName} ${textContent.slice(0, 40)}`,
    );
  });
}

test('every screen fits a phone and a small window', async ({ page, open, rejoin }) => {
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', {
    ...staleRestore('ana'),
    source: 'eu',
  });
  await importDrops(rejoin, new Date(Date.now() - 60_000), 30, [
    [60, 'wifi', 4],
    [40, 'cellular', 34],
  ]);
  await rejoin.api('POST', '/sources/eu/tuning/apply', { terms: { grace_ms: 45_000 }, trial_ms: 3_600_000 });
  await rejoin.api('PATCH', '/sources/sim/policy', {
    overrides: [{ players: 'platform:ios', grace_ms: 60_000 }],
  });
  await rejoin.api('POST', '/keys', { name: 'Bea from the night shift', role: 'tester' });
  const { items: issues } = await rejoin.api<{ items: { id: string }[] }>('GET', '/issues');
  await rejoin.api('POST', '/sources/sim/faults', { player: 'ana', fault: 'cut', for_ms: 200 });

  /** Checks the page once it shows text that comes with its data. */
  async function expectToFit(text: string) {
    await expect(page.getByRole('main').getByText(text).filter({ visible: true }).first()).toBeVisible();
    await expect(page.getByText('Loading')).toHaveCount(0);
    for (const width of [900, 390]) {
      await page.setViewportSize({ width, height: 844 });
      await expect.poll(() => overflowing(page), `${page.url()} at ${width} px`).toEqual([]);
    }
  }

  await open('/live');
  await expectToFit('ben');
  await page.getByRole('button', { name: 'Activity' }).click();
  await expectToFit('owner');

  await page.goto(`${rejoin.origin}/#/play`);
  await expectToFit('Your name');
  await page.getByLabel('Your name').fill('mira');
  await page.keyboard.press('Enter');
  await expectToFit('Drop me');

  const views = {
    '/live?player=ana': 'Lasts for',
    '/live?player=ana&tab=recipes': 'Force a duplicate',
    '/inbox?source=eu': 'Counts are of reports',
    '/inbox?source=eu&view=reports': 'Next page',
    [`/issues/${issues[0]?.id ?? ''}?source=eu`]: 'Filter or export',
    [`/reports/${id}?source=eu`]: 'Promises',
    [`/reproduce/${id}?source=eu`]: 'Download YAML',
    '/tune?source=eu': 'Waiting for drops',
    '/lab': 'Run all',
    '/lab/new': 'Download YAML',
    '/policy': 'The defaults',
    '/connect?source=eu': 'Connect',
    '/connect?source=eu&way=file': 'Past imports',
    '/settings?source=eu': 'Bea from the night shift',
    '/alerts': 'Back after the grace period',
  };
  for (const [view, text] of Object.entries(views)) {
    await page.goto(`${rejoin.origin}/#${view}`);
    await expectToFit(text);
  }

  const links = page.getByRole('navigation', { name: 'Screens' }).getByRole('link');
  for (const link of await links.all()) await expect(link).toHaveCSS('font-size', '11px');

  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const toast = await page.getByText('Webhook saved').boundingBox();
  const main = await page.getByRole('main').boundingBox();
  expect(toast?.y).toBeGreaterThanOrEqual((main?.y ?? NaN) + (main?.height ?? NaN));
});
