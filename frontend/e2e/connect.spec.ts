import type { Page } from '@playwright/test';
import { exec } from 'node:child_process';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, expectAccessible, test } from './fixtures';
import { copiedBy, downloadedBy } from './saved';

/** Does as a developer would: downloads the snippet's files, pastes it into one of their own, and runs a command. */
async function follow(
  page: Page,
  language: string,
  file: string,
  command: string,
  wrap = (code: string) => code,
) {
  const cwd = test.info().outputPath(file);
  await mkdir(cwd, { recursive: true });
  await symlink(resolve('../build/peers/node_modules'), join(cwd, 'node_modules'));
  await page.getByRole('radio', { name: language }).check();
  for (const button of await page.getByRole('button', { name: /^Download/ }).all()) {
    const { name, text } = await downloadedBy(button);
    await writeFile(join(cwd, name), text);
  }
  await writeFile(join(cwd, file), wrap(await copiedBy(page.getByRole('button', { name: 'Copy snippet' }))));
  await promisify(exec)(command, { cwd });
}

test('the snippets work as pasted, and turn the lights green', async ({ page, open }) => {
  const light = page.getByRole('tabpanel').getByRole('status');
  const tab = (name: string) => page.getByRole('tab', { name });
  const makeKey = async () => {
    await page.getByRole('button', { name: 'Make the key' }).click();
    await expect(page.getByText('Shown only now')).toBeVisible();
  };

  await open('/connect?way=events');
  await page.getByLabel('Name of the source').fill('eu-prod');
  await page.reload();
  await page.getByRole('button', { name: 'Make the source' }).dblclick();
  await expect(page.getByText('Sending to')).toContainText('eu-prod');

  await page.getByRole('link', { name: 'Godot' }).click();
  expect(await copiedBy(page.getByRole('button', { name: 'Copy rejoin.yaml' }))).toContain('udp://');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'the lines' }).click();
  await expect(page.getByRole('heading', { name: 'What every game prints' })).toBeVisible();
  await page.getByRole('button', { name: 'Close the guide' }).click();

  await makeKey();
  await expect(light).toContainText('Waiting for the first event');
  await expect(
    page
      .locator('summary')
      .filter({ hasText: /^\s*One session/ })
      .getByRole('img'),
  ).toHaveAccessibleName('Not yet:');

  await follow(page, 'HTTP', 'events.sh', 'sh events.sh');
  await expect(light).toContainText('Connected');
  await expect(
    page
      .locator('summary')
      .filter({ hasText: /^\s*One session/ })
      .getByRole('img'),
  ).toHaveAccessibleName('Possible:');
  await expect(page.getByRole('region', { name: 'What to send next' })).toContainText('restored');
  await expectAccessible(page);
  await follow(page, 'Node', 'events.mjs', 'node events.mjs');
  const inMain = (code: string) => `class Game { static void Main() {\n${code}\nRuntime.Exit(0); } }`;
  const onMono = `mcs -out:game.exe *.cs '${resolve('../app/kit/testdata/Runtime.cs')}' && mono game.exe`;
  await follow(page, 'Unity and C#', 'Server.cs', onMono, inMain);
  await expect(tab('Server events')).toHaveText(/6$/);

  await tab('Report button').click();
  await makeKey();
  await follow(page, 'HTTP', 'report.sh', 'sh report.sh');
  await expect(light).toContainText('Connected');

  await tab('Sentry SDK').click();
  await expect(light).toContainText('Waiting for the first report');
  await follow(page, 'Node', 'sentry.mjs', 'node sentry.mjs');
  await expect(light).toContainText('Connected');

  await light.getByRole('link').click();
  await expect(page.getByRole('link', { name: 'Grace expired', exact: true })).toHaveCount(2);
  await expect(page.getByRole('link', { name: 'Duplicate session', exact: true }).first()).toBeVisible();
});
