import { expect, expectAccessible, test } from './fixtures';

test('the sign-in link signs in, leaves the address, and lasts across a reload', async ({ page, rejoin }) => {
  await page.goto(rejoin.origin);
  await page.getByLabel('Key or sign-in link').fill('rj_wrong');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('unknown, expired or revoked');
  await expectAccessible(page);

  await page.goto(rejoin.signInLink);
  await expect(page.getByRole('heading', { name: 'Live' })).toBeVisible();
  expect(page.url()).not.toContain(rejoin.key);

  await page.getByRole('radio', { name: 'Dark' }).check();
  await page.reload();
  await expect(page.getByRole('heading', { name: 'Live' })).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a key is shown once, holds its role, and signs its holder out when revoked', async ({
  page,
  open,
  browser,
}) => {
  await open('/settings');
  await page.getByRole('button', { name: 'New key' }).click();
  await page.getByLabel('Name').fill('mira');
  await page.getByLabel('Role').selectOption('viewer');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Make key' }).click();
  const link = await page.getByRole('group', { name: 'sign-in link' }).innerText();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('row', { name: 'mira' })).toContainText('Viewer');
  await expectAccessible(page);

  const viewer = await browser.newPage();
  await viewer.goto(link);
  await viewer.getByRole('link', { name: 'Policy' }).click();
  await expect(viewer.getByText('The viewer role cannot do this')).toBeVisible();
  await expect(viewer.getByLabel('Grace period')).toBeDisabled();
  await viewer.getByRole('link', { name: 'Live' }).click();
  await expect(viewer.getByText('No one is playing')).toBeVisible();

  await page.getByRole('button', { name: 'Revoke mira' }).click();
  await page.getByRole('button', { name: 'Revoke key' }).click();
  await expect(viewer.getByRole('alert')).toContainText('the key “mira” was revoked');
  await viewer.close();
});

test('signing out ends every tab, and the next person finds no draft', async ({ page, open, rejoin }) => {
  const days = page.getByLabel('Days to keep summaries');
  await open('/settings');
  await days.fill('500');
  await page.goto(`${rejoin.origin}/#key=rj_wrong`);
  await expect(page.getByText(/link does not work.*still signed in as owner/)).toBeVisible();
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(days).toHaveValue('500');

  const other = await page.context().newPage();
  await other.goto(rejoin.origin);
  await other.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByRole('alert')).toHaveText('You signed out in another tab.');
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

  const { key } = await rejoin.api<{ key: string }>('POST', '/keys', { name: 'bea', role: 'admin' });
  await page.getByLabel('Key or sign-in link').fill(key);
  await page.keyboard.press('Enter');
  await expect(days).toHaveValue('400');

  await days.fill('600');
  await page.goto(rejoin.signInLink);
  await expect(page.getByRole('complementary', { name: 'Console' })).toContainText('owner');
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(days).toHaveValue('400');
});
