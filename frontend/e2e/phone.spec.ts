import { expect, expectAccessible, test } from './fixtures';

test('the phone switch shows a link and tap addresses for the chosen network', async ({
  page,
  open,
  rejoin,
}) => {
  // The switch is answered here, so that the test opens nothing to the machine's real network.
  const links = ['http://192.0.2.1:7420/#key=rj_phone', 'http://192.0.2.2:7420/#key=rj_phone'];
  let opened = false;
  await page.route('**/api/v1/phone', (route) => {
    const asked = route.request().postDataJSON() as { open: boolean } | null;
    opened = asked?.open ?? opened;
    return route.fulfill({
      json: opened ? { links, expires_at: '2030-01-01T12:00:00Z' } : { links: [] },
    });
  });
  await rejoin.api('PUT', '/sources/arena/tap', {
    protocol: 'generic',
    upstream: rejoin.origin,
    listen: '127.0.0.1:0',
  });

  await open('/live');
  await page.getByRole('button', { name: 'Connect a phone' }).click();
  await page.getByRole('switch').check();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  await page.getByLabel('address on the phone’s network').selectOption('192.0.2.2');
  await expect(page.getByRole('group', { name: 'sign-in link' })).toHaveText(links[1] ?? '');
  await expect(page.getByRole('group', { name: 'address of arena' })).toHaveText(/\/\/192\.0\.2\.2:\d+/);
  await expectAccessible(page);

  await page.getByRole('switch').uncheck();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeHidden();

  await page.getByRole('switch').check();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  opened = false; // its time is up
  await expect(page.getByRole('switch')).not.toBeChecked();
  await expect(page.getByRole('img', { name: 'QR code' })).toBeHidden();
});

test('a phone whose link has run out is told so, though its listener has gone', async ({
  page,
  open,
  rejoin,
}) => {
  await page.route('**/api/v1/me', (route) =>
    route.fulfill({
      json: { name: 'phone-ab12', role: 'tester', can: ['look'], expires_at: '2020-01-01T12:00:00Z' },
    }),
  );
  await open('/inbox');
  await rejoin.stop();
  await expect(page.getByText('the key “phone-ab12” has expired')).toBeVisible();
});
