// Follows each guide that says it was run, and holds `rejoin check` to what the guide says of it.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from '../e2e/fixtures';
import { copiedBy } from '../e2e/saved';
import { test } from './folder';

interface Results {
  items: { name: string; verdict: string; failures?: string[]; unproven?: string[] }[];
}

for (const file of readdirSync('../docs/engines')) {
  const [, claim] = readFileSync(`../docs/engines/${file}`, 'utf8').split('**Run**');
  if (!claim) continue;
  const stack = basename(file, '.md');

  test(`the guide ${stack}`, async ({ page, open, folder }) => {
    await open(`/connect?stack=${stack}`);
    const guide = page.getByRole('article');
    await expect(guide).toBeVisible();
    for (const block of await guide.getByRole('group').all()) {
      const label = (await block.getAttribute('aria-label')) ?? '';
      const code = await copiedBy(block.locator('..').getByRole('button'));
      // The Unix shell is the more forgiving of the two, and the guides give one form for both.
      if (label === 'command') await folder.run(code, 'PowerShell');
      else if (label !== 'code') await folder.save(label, code);
    }

    const check = folder.start('rejoin check --json');
    expect(await check.status, check.stderr).toBeLessThan(2);
    const [always = '', sometimes = ''] = claim.split('sometimes');
    for (const { name, verdict, ...why } of (JSON.parse(check.stdout) as Results).items) {
      if (sometimes.includes(`\`${name}\``)) continue;
      const stated = always.includes(`\`${name}\``) ? 'fail' : 'pass';
      expect.soft(verdict, `${name}: ${String(why.failures ?? why.unproven)}`).toBe(stated);
    }
  });
}
