import type { Page } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/fixtures';
import { crowd } from './crowd';

/** BenchmarkShapes leaves its inputs here. */
const inputs = '../build/bin/shapes';

/** Opens each screen in a fresh page, and prints how long the page's main thread worked for it. */
async function timeScreens(page: Page, open: (view: string) => Promise<void>, views: Record<string, string>) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const figures: string[] = [];
  for (const [name, view] of Object.entries(views)) {
    await open(view);
    await page.waitForLoadState('networkidle');
    // A reproduction fails while its bug is planted. Any other alert is an error.
    await expect(page.getByRole('alert').filter({ hasNotText: /^\s*Failed\./ })).toHaveCount(0);
    const { metrics } = await devtools.send('Performance.getMetrics');
    const busy = metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? NaN;
    figures.push(`${name} ${(1000 * busy).toFixed(0)}`);
  }
  console.log(`  ms of the page's main thread: ${figures.join(', ')}`);
}

for (const file of readdirSync(inputs)) {
  test(file, async ({ page, open, rejoin }) => {
    rejoin.run('import', '--source', 'eu', join(inputs, file));
    const first = async (list: string) =>
      (await rejoin.api<{ items: { id: string }[] }>('GET', list)).items[0]?.id;
    const report = await first('/reports');
    await timeScreens(page, open, {
      issues: '/inbox?source=eu',
      reports: '/inbox?source=eu&view=reports',
      issue: `/issues/${await first('/issues')}`,
      report: `/reports/${report}`,
      reproduce: `/reproduce/${report}`,
      tune: '/tune?source=eu',
      alerts: '/alerts?source=eu',
    });
  });
}

for (const size of [1, 10, 100]) {
  test(`a large studio x${size}`, async ({ page, open, rejoin }) => {
    const scenario = (steps: number) => ({
      yaml: `steps: [${Array.from({ length: steps }, (_, i) => `{at: ${5 + 5 * i}s, player: p${i % 4}, fault: cut}`).join()}]`,
    });
    for (let i = 0; i < 9 * size; i++) {
      await rejoin.api('POST', '/sources', { name: `s${i}` });
      await rejoin.api('POST', '/keys', { name: `k${i}`, role: 'viewer' });
      await rejoin.api('PATCH', '/sources/sim/policy', { grace_ms: 31_000 + i });
      await rejoin.api('POST', '/lab/cases', scenario(1));
    }
    const { id } = await rejoin.api<{ id: string }>('POST', '/lab/cases', scenario(10 * size));
    const stop = await crowd(rejoin, 'eu', 500 * size);
    await stop();
    await timeScreens(page, open, {
      live: '/live?source=eu',
      lab: '/lab',
      case: `/lab/${id}`,
      policy: '/policy',
      play: '/play',
      connect: '/connect',
      settings: '/settings',
    });
  });
}
