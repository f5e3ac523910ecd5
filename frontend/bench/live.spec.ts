import type { Page } from '@playwright/test';
import { expect, test } from '../e2e/fixtures';
import { crowd } from './crowd';
import { percentile, print } from './figures';

/**
 * From the press on a player's link to the frame that shows their details. It uses no locator,
 * because those run in the page and would be measured with it.
 */
async function timeClick(page: Page, row: number): Promise<number> {
  const click = await page.evaluateHandle((row) => {
    const link = document.querySelectorAll('a.player:not([aria-current])')[row];
    if (!link) throw new Error('too few rows');
    const { x, y } = link.getBoundingClientRect();
    const took = new Promise<number>((resolve) => {
      const pressed = ({ target, timeStamp }: PointerEvent) => {
        const player = (target as Element).closest('a.player')?.textContent.trim();
        const look = () => {
          const shown = [...document.querySelectorAll('h2')].some((h2) => h2.textContent === player);
          // A timer set in an animation frame fires once that frame is painted.
          if (shown) setTimeout(() => resolve(performance.now() - timeStamp));
          else requestAnimationFrame(look);
        };
        requestAnimationFrame(look);
      };
      addEventListener('pointerdown', pressed, { once: true });
    });
    return { x: x + 5, y: y + 5, took };
  }, row);
  await page.mouse.click(...(await click.evaluate(({ x, y }) => [x, y] as const)));
  return click.evaluate(({ took }) => took);
}

for (const players of [500, 5000, 50_000]) {
  test(`${players} players`, async ({ page, open, rejoin }) => {
    const stop = await crowd(rejoin, 'eu', players);
    let received = 0;
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => (received += payload.length)),
    );
    await open('/live?source=eu');
    const rows = page.getByRole('region', { name: 'Players' }).getByRole('listitem');
    await expect(rows.nth(8)).toBeVisible();
    const longTasks = await page.evaluateHandle(() => {
      const durations: number[] = [];
      const note = (list: PerformanceObserverEntryList) =>
        durations.push(...list.getEntries().map((e) => e.duration));
      new PerformanceObserver(note).observe({ type: 'longtask' });
      return durations;
    });

    const clicks: number[] = [];
    const start = Date.now();
    received = 0;
    for (let n = 0; n < 60; n++) {
      clicks.push(await timeClick(page, 4 + (n % 5)));
      if (n % 10 === 9) await page.mouse.wheel(0, 960);
      await page.waitForTimeout(250); // a quick person's pace
    }
    print('click to visible change, median', percentile(clicks, 0.5), 'ms');
    print('click to visible change, p95', percentile(clicks, 0.95), 'ms');
    print('traffic while clicking and scrolling', received / (Date.now() - start), 'KB/s');
    const long = await longTasks.jsonValue();
    print(
      'main-thread tasks over 50 ms',
      long.length,
      long.length ? `(longest ${Math.max(...long)} ms)` : '',
    );

    received = 0;
    await page.waitForTimeout(5000);
    expect(received).toBeGreaterThan(0);
    print('traffic while watching', received / 5000, 'KB/s');
    await stop();
  });
}
