import { expect, test } from '@playwright/test';
import { Rejoin } from '../e2e/rejoin';
import { percentile, print } from './figures';

test('a full folder', async ({ browser }) => {
  const data = process.env.REJOIN_BENCH_DATA;
  if (!data) throw new Error('REJOIN_BENCH_DATA must name a full data folder, as build/bench does');
  const times: Record<string, number[]> = {};
  for (let run = 0; run < 5; run++) {
    const page = await browser.newPage();
    const time = async (what: string, act: () => Promise<unknown>, shows: string) => {
      const start = performance.now();
      await act();
      // A locator would look only every few hundred milliseconds.
      await page.waitForFunction((selector) => document.querySelector(selector), shows);
      (times[what] ??= []).push(performance.now() - start);
    };
    const rejoin = new Rejoin(data, []);
    const go = (view: string) => () => page.goto(`${rejoin.origin}/#${view}`);
    try {
      const start = () => rejoin.start().then(() => page.goto(rejoin.signInLink));
      await time('start to Live with its players', start, 'a.player');
      await time('then to the first Inbox', go('/inbox?source=eu'), 'a[href*="/issues/"]');
      await time('then to Tune', go('/tune?source=eu'), '[role=slider]');
      await expect(page.getByRole('region', { name: 'Success over time' })).toBeVisible();
      await time('then to the Inbox again', go('/inbox?source=eu'), 'a[href*="/issues/"]');
    } finally {
      await page.close();
      await rejoin.stop();
    }
  }
  for (const [what, ms] of Object.entries(times)) print(`${what}, median`, percentile(ms, 0.5), 'ms');
});
