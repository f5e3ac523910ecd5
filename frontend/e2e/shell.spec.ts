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
  await expect(viewer.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await viewer.close();
});

test('an admin sets what a source keeps, and erases a player', async ({ page, open, rejoin }) => {
  await rejoin.api('POST', '/reports', { source: 'sim', player: 'mira', message: 'Lost my sword' });
  await open('/settings');
  await page.getByLabel('Days to keep clean timelines').fill('3');
  await page.getByLabel('State paths to ignore').fill('/x\n/y\n');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('are saved')).toBeVisible();
  expect(await rejoin.api('GET', '/sources/sim')).toMatchObject({
    clean_body_days: 3,
    ignore_paths: ['/x', '/y'],
  });

  await page.getByRole('button', { name: 'Erase a player' }).click();
  await page.getByRole('textbox', { name: 'Player' }).fill('mira');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByText('Erased 1 report of mira')).toBeVisible();
});
