import { cleanReturn, lateReturn, markup } from './drops';
import { expect, expectAccessible, test } from './fixtures';
import { copiedBy, downloadedBy } from './saved';

const drops = [
  ...Array.from({ length: 12 }, (_, n) => lateReturn(`late-${n % 8}`, { platform: 'android', build: '1.0' })),
  ...Array.from({ length: 48 }, (_, n) => cleanReturn(`clean-${n}`, { platform: 'ios', build: '1.0' })),
].map((drop) => ({ ...drop, kind: 'capture' }));

test('reports are searched by keyboard, narrowed by facet, paged and exported', async ({
  page,
  open,
  rejoin,
}) => {
  await rejoin.api('POST', '/sources/eu/import', drops);
  await open('/inbox?source=eu&view=reports');
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(page.getByText('51–60 of 60 reports')).toBeVisible();
  await page.getByRole('link', { name: 'Previous page' }).click();
  await expect(page.getByText('1–50 of 60 reports')).toBeVisible();

  const search = page.getByRole('combobox', { name: 'Search' });
  await page.keyboard.type('/plat');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([/platform/]);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listbox').getByRole('option')).toHaveText([/ios\s+48/, /android\s+12/]);
  await expectAccessible(page);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(page.getByText('12 reports')).toBeVisible();
  await page.keyboard.type('gap:soon');
  await page.keyboard.press('Enter');
  await expect(search).toHaveValue('platform:android gap:soon');
  await expect(page.getByRole('alert')).toContainText('"soon" is not a duration');

  await page.goBack();
  await page.getByRole('link', { name: 'Refused 12' }).click();
  await page.reload();
  await expect(search).toHaveValue('platform:android outcome:refused');

  await page.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('radio', { name: 'CSV' }).check();
  await expectAccessible(page);
  const file = await downloadedBy(page.getByRole('button', { name: 'Download' }));
  expect(file.name).toBe('eu-reports.csv');
  expect(file.text.trim().split('\n')).toHaveLength(1 + 12);

  await rejoin.api('POST', '/reports', { ...lateReturn('newcomer', { platform: 'android' }), source: 'eu' });
  await expect(page.getByRole('row', { name: /newcomer/ })).toBeVisible();
  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Report on newcomer' })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Promises' })).toContainText('Send');
});

test('an issue shows its figures, takes notes, is resolved and comes back', async ({
  page,
  open,
  rejoin,
}) => {
  await rejoin.api('POST', '/sources/eu/import', drops);
  await open('/inbox?source=eu');
  await expect(page.getByRole('row', { name: /100% platform android/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Back after the grace period' }).click();
  await expect(page.getByRole('definition').first()).toHaveText('12');
  await expect(page.getByRole('definition').nth(1)).toHaveText('8');
  await expect(page.getByRole('link', { name: '100% android, against 20% of all drops' })).toBeVisible();

  const activity = page.getByRole('region', { name: 'Activity', exact: true });
  await page.getByLabel('Note').fill(markup);
  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(activity).toContainText(markup);
  await page.getByRole('button', { name: 'Assign' }).click();
  await page.getByLabel('Assignee').fill('Bea');
  await page.keyboard.press('Enter');
  await expect(activity).toContainText('assigned it to Bea');
  await page.getByRole('button', { name: 'Resolve' }).click();
  await page.getByLabel('Fixed in build').fill('1.1');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Resolved in 1.1')).toBeVisible();
  await expectAccessible(page);
  expect(await copiedBy(page.getByRole('button', { name: 'Copy as ticket' }))).toContain('100% android');

  await page.getByRole('main').getByRole('link', { name: 'Inbox' }).click();
  await expect(page.getByText('No open issues in eu')).toBeVisible();
  await rejoin.api('POST', '/reports', { ...lateReturn('ben', { build: '0.9' }), source: 'eu' });
  expect(await rejoin.api('GET', '/issues?q=is:open')).toMatchObject({ total: 0 });
  await rejoin.api('POST', '/reports', { ...lateReturn('ana', { build: '1.10' }), source: 'eu' });
  await page.getByRole('combobox', { name: 'Search' }).fill('assignee:bea');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('row', { name: /Regressed Bea/ })).toBeVisible();
  await page.getByRole('link', { name: 'Back after the grace period' }).click();
  expect(await copiedBy(page.getByRole('button', { name: 'Copy as ticket' }))).toContain(
    '| Status | regressed |',
  );
});

test.describe('in Auckland', () => {
  test.use({ timezoneId: 'Pacific/Auckland' });

  test('a date is the viewer’s, and the way back keeps the search and the place', async ({
    page,
    open,
    rejoin,
  }) => {
    const evening = drops.map((drop) => ({ ...drop, at: '2025-03-04T20:00:00Z' }));
    await rejoin.api('POST', '/sources/eu/import', evening);
    await open('/inbox?source=eu&view=reports&q=platform:iso+date:2025-03-05');
    const search = page.getByRole('combobox', { name: 'Search' });
    await search.evaluate((box: HTMLInputElement) => box.setSelectionRange(10, 10));
    await search.focus();
    await page.keyboard.press('ArrowDown');
    await page.getByRole('option', { name: 'ios' }).click();
    await expect(search).toHaveValue('platform:ios date:2025-03-05');

    const row = page.getByRole('row', { name: /clean-3 / });
    await expect(row.locator('time')).toHaveAttribute('title', /5 Mar 2025, 09:00:00 (GMT\+13|NZDT)/);
    for (const back of [
      () => page.goBack(),
      () => page.getByRole('main').getByRole('link', { name: 'Inbox' }).click(),
    ]) {
      await row.getByRole('link').click();
      await expect(page.getByRole('heading', { name: 'Report on clean-3' })).toBeVisible();
      await back();
      await expect(row).toBeInViewport();
      await expect(search).toHaveValue('platform:ios date:2025-03-05');
    }
  });
});

test('a file dropped on an empty inbox is imported, and its bad rows are named', async ({ page, open }) => {
  await open('/inbox');
  await expect(page.getByText('drag a log, or a JSON or CSV file, onto this page')).toBeVisible();
  const csv =
    'at,player,outcome,gap_ms\n2025-03-04T10:00:00Z,ana,resumed,900\n2025-03-04T10:00:00Z,ben,resumed,soon\n';
  const dataTransfer = await page.evaluateHandle((csv) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([csv], 'drops.csv'));
    return transfer;
  }, csv);
  await page.getByRole('link', { name: 'Policy' }).click(); // it has no Import, so the drop must lead there
  await expect(page.getByRole('heading', { name: 'Policy', exact: true })).toBeVisible();
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });

  await page.getByLabel('Into the source').fill('analytics');
  await page.getByRole('button', { name: 'Start import' }).click();
  await expect(page.getByText('Added 1 report.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Bad rows' })).toContainText(/Line 3.*gap_ms/s);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Import again' }).click();
  await expect(page.getByText('Skipped 1 already stored.')).toBeVisible();

  await page.getByRole('button', { name: 'See the reports' }).click();
  await expect(page).toHaveURL(/source=analytics/);
  await expect(page.getByRole('row', { name: /ana/ })).toContainText('900 ms');
});
