import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/fixtures';

/** BenchmarkShapes leaves its inputs here. */
const inputs = '../build/bin/shapes';

for (const file of readdirSync(inputs)) {
  test(file, async ({ page, open, rejoin }) => {
    rejoin.run('import', '--source', 'eu', join(inputs, file));
    const first = async (list: string) =>
      (await rejoin.api<{ items: { id: string }[] }>('GET', list)).items[0]?.id;
    const report = await first('/reports');
    const screens = {
      issues: '/inbox?source=eu',
      reports: '/inbox?source=eu&view=reports',
      issue: `/issues/${await first('/issues')}`,
      report: `/reports/${report}`,
      reproduce: `/reproduce/${report}`,
      tune: '/tune?source=eu',
    };
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const figures: string[] = [];
    for (const [name, view] of Object.entries(screens)) {
      await open(view);
      await page.waitForLoadState('networkidle');
      await expect(page.getByRole('alert')).toHaveCount(0);
      const { metrics } = await devtools.send('Performance.getMetrics');
      const busy = metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? NaN;
      figures.push(`${name} ${(1000 * busy).toFixed(0)}`);
    }
    console.log(`  ms of the page's main thread: ${figures.join(', ')}`);
  });
}
