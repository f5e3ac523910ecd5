import { expect, type Page, test } from '@playwright/test';
import { Rejoin } from '../e2e/rejoin';
import { percentile, print } from './figures';

const issues = 'a[href*="/issues/"]';
/** Both the what-if and the trends are drawn. */
const wholeTune = 'body:has([role=slider]):has([aria-label="Success over time"] canvas)';

const visits = [
  ['then to the first Inbox', '/inbox?source=eu', issues],
  ['then to Tune', '/tune?source=eu', wholeTune],
  ['then to the Inbox again', '/inbox?source=eu', issues],
  ['then to Tune under a filter', '/tune?source=eu&q=connection:cellular', wholeTune],
] as const;

/** The page's own count of the time from a change of address to the painted frame that shows something. */
function timeVisit(page: Page, view: string, shows: string): Promise<number> {
  return page.evaluate(
    async ({ view, shows }) => {
      const start = performance.now();
      location.hash = view;
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(shows));
      await new Promise((painted) => setTimeout(painted));
      return performance.now() - start;
    },
    { view, shows },
  );
}

test('a full folder', async ({ browser }) => {
  const data = process.env.REJOIN_BENCH_DATA;
  if (!data) throw new Error('REJOIN_BENCH_DATA must name a full data folder, as build/bench does');
  const times: Record<string, number[]> = {};
  for (let run = 0; run < 9; run++) {
    const page = await browser.newPage();
    const rejoin = new Rejoin(data, []);
    try {
      const start = performance.now();
      await rejoin.start();
      await page.goto(rejoin.signInLink);
      // A locator would look only every few hundred milliseconds.
      await page.waitForFunction(() => document.querySelector('a.player'));
      (times['start to Live with its players'] ??= []).push(performance.now() - start);
      for (const [what, view, shows] of visits) {
        await page.waitForTimeout(500); // a person's pause, in which the rest of the last screen arrives
        (times[what] ??= []).push(await timeVisit(page, view, shows));
      }
      await expect(page.getByRole('alert')).toHaveCount(0);
    } finally {
      await page.close();
      await rejoin.stop();
    }
  }
  for (const [what, ms] of Object.entries(times)) {
    print(`${what}, median`, percentile(ms, 0.5), 'ms');
    print(`${what}, slowest`, Math.max(...ms), 'ms');
  }
});
