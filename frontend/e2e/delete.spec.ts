import { expect, expectAccessible, test } from './fixtures';

test('an admin deletes the reports of a search after seeing their count, and then the source', async ({
  page,
  open,
  rejoin,
}) => {
  await rejoin.api(
    'POST',
    '/sources/eu/import',
    ['junk one', 'junk two', 'lost my sword'].map((message) => ({ message })),
  );
  await open('/inbox?source=eu&view=reports&q=junk');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'Delete' }).click();
  await expect(dialog).toContainText('matches 2 reports');
  await expectAccessible(page);
  await rejoin.api('POST', '/reports', { source: 'eu', message: 'junk that came later' });
  await dialog.getByRole('button', { name: 'Delete 2 reports' }).click();
  await expect(page.getByText('Deleted 2 reports.')).toBeVisible();
  await expect(page.getByText('junk one')).toBeHidden();
  await expect(page.getByText('junk that came later')).toBeVisible();

  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Delete eu' }).click();
  await expect(dialog).toContainText('2 filed reports');
  await expect(dialog.getByRole('button', { name: 'Delete for good' })).toBeDisabled();
  await dialog.getByLabel('Type its name to confirm').fill('eu');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Deleted eu and its 2 reports.')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'What sim keeps' })).toBeVisible();
});
