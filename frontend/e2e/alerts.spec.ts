import { openChannel } from './channel';
import { expect, expectAccessible, test } from './fixtures';
import { importDrops } from './imports';

test('two admins mend a webhook while a fall starts and ends', async ({ page, open, rejoin, colleague }) => {
  const [broken, working] = [await openChannel(503), await openChannel()];
  await open('/alerts');
  await expect(page.getByLabel('Address')).toBeEmpty();
  const other = await colleague('/alerts', 'admin');
  await other.getByLabel('Address').fill(broken.url);
  await other.getByRole('button', { name: 'Test and save' }).click();
  await expect(other.getByRole('alert')).toContainText('Nothing was saved, as the test failed');
  expect(await rejoin.api('GET', '/webhook')).toMatchObject({ url: '' });
  await other.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(other.getByText('Webhook saved')).toBeVisible();

  await importDrops(rejoin, new Date(Date.now() - 3_600_000), 30, [[100, 'wifi', 4]]);
  await importDrops(rejoin, new Date(Date.now() - 600_000), 30, [
    [50, 'wifi', 4],
    [50, 'wifi', 90],
  ]);
  await page.getByLabel('Address').fill(working.url);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.getByRole('button', { name: 'Load their version' }).click();
  await expect(page.getByLabel('Address')).toHaveValue(broken.url);

  const fall = page.getByRole('row', { name: /50% of 100 returning players/ });
  await expect(page.getByText('Retrying: the webhook answered 503')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Alerts 2 new' })).toBeVisible();
  await page.getByLabel('Address').fill(working.url);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect.poll(working.received).toContain('50% of 100 returning players');

  await importDrops(rejoin, new Date(), 30, [[100, 'wifi', 4]]);
  await expect.poll(working.received).toMatch(/Ended after .* 100% of 100 returning/);
  await page.reload();
  await expect(fall).toContainText(/Ended.*At the end: .*100% of 100/s);
  await expect(page.getByRole('link', { name: 'Alerts 1 new' })).toBeVisible();
  await expectAccessible(page);
  [broken, working].forEach((channel) => channel.close());
});
