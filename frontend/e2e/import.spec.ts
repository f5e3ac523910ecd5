import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from './fixtures';

async function choose(page: Page, files: Record<string, string>) {
  await page
    .getByLabel('Drop files here')
    .setInputFiles(
      Object.entries(files).map(([name, text]) => ({ name, mimeType: '', buffer: Buffer.from(text) })),
    );
}

test('a file is previewed before it is stored, and its import can be undone', async ({
  page,
  open,
  rejoin,
}) => {
  await open('/inbox');
  await page.getByRole('button', { name: 'Import' }).first().click();
  const files = { 'drops.csv': 'Time,User ID,Outcome,Gap (s),Patch\n2027-01-02 10:00,ana,resumed,12,1.10\n' };
  await choose(page, files);
  await expect(page.getByRole('list', { name: 'Columns of drops.csv' })).toContainText('Gap (s) → gap_ms');
  await expect(page.getByText('Not found: match.')).toBeVisible();
  await page.getByLabel('Time zone').fill('Europe/Berlin');
  await page.getByLabel('Time zone').blur();
  await page.reload();
  await page.getByRole('button', { name: 'Import' }).first().click();
  await choose(page, files);
  await expect(page.getByRole('row', { name: /ana/ })).toContainText(
    /2027-01-02 09:00:00.*12 s.*patch=1\.10/s,
  );
  await expectAccessible(page);
  const count = async () => (await rejoin.api<{ total: number }>('GET', '/reports')).total;
  expect(await count()).toBe(0);

  await page.getByRole('button', { name: 'Start import' }).click();
  await expect(page.getByText('Added 1 report.')).toBeVisible();
  expect(await count()).toBe(1);

  await page.getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('button', { name: 'Remove them' }).click();
  await expect(page.getByText('The import of drops.csv is undone.')).toBeVisible();
  expect(await count()).toBe(0);
});

test("rolled logs in any order are read with the studio's own format", async ({ page, open }) => {
  await open('/inbox');
  await page.getByRole('button', { name: 'Import' }).first().click();
  await choose(page, {
    '2027-01-02.log': '00:00:30 #1 lost\n00:00:42 ana is #2\n',
    '2027-01-01.log': '23:59:00 ana is #1\n',
  });
  await expect(page.getByText('The built-in formats are').first()).toBeVisible();

  await choose(page, {
    'mine.yaml': `name: mine
rules:
  - {match: '(?P<player>\\w+) is #(?P<session>\\d+)', step: joined}
  - {match: '#(?P<session>\\d+) lost', step: closed, reason: timeout}`,
  });
  await expect(page.getByText('holds a log in the format mine')).toBeVisible();
  await page.getByRole('button', { name: 'Start import' }).click();
  await expect(page.getByText('Added 3 events.')).toBeVisible();
  await page.getByRole('button', { name: 'See the reports' }).click();
  await expect(page.getByRole('row', { name: /ana/ })).toContainText('12 s');
});
