import { expect, expectAccessible, test } from './fixtures';

const start = Date.now() - 600_000;
const step = (seconds: number, step: string, more: object = {}) => ({
  at: start + seconds * 1000,
  step,
  player: 'ana',
  match: 'm1',
  ...more,
});
const [old, resumed] = ['0f8fad5b-d9cb-469f-a165-70867728950e', '7c9e6679-7425-40de-944b-e07fc1f90ae7'];
const bag = ['sword', 'shield', 'potion', 'rope', 'torch', 'map', 'key', 'crown'];

const events = [
  step(0, 'joined', { session: old, slot: 'seat-2' }),
  step(60, 'dropped', { session: old }),
  step(60.2, 'held', { session: old, reason: 'connection_lost' }),
  step(62, 'accepted', { session: resumed, slot: 'seat-2' }),
  step(62, 'restored', { session: resumed, state: { bag: bag.slice(0, -1) }, live_state: { bag } }),
  step(62.1, 'synced', { session: resumed }),
];

test('a drop shows its promises, from Tune through the search to its page', async ({
  page,
  rejoin,
  open,
}) => {
  await rejoin.api('POST', '/sources/eu/events', events);
  await expect
    .poll(async () => (await rejoin.api<{ total: number }>('GET', '/reports?q=broken:restored')).total)
    .toBe(1);

  await open('/tune?source=eu');
  const rates = page.getByRole('region', { name: 'Promises' });
  await expect(rates.getByRole('row', { name: /^Playing/ })).toContainText('not shown');
  await rates
    .getByRole('row', { name: /^Restored/ })
    .getByRole('link')
    .click();
  await page.locator('a[href*="/reports/"]').first().click();

  const promises = page.getByRole('region', { name: 'Promises' });
  await expect(promises.getByRole('listitem').filter({ hasText: 'Restored' })).toContainText('Broken');
  await expect(promises).toContainText('Send playing when');
  await expect(page.getByRole('row', { name: /bag/ })).toContainText('…p","key","crown"]');
  await expect(page.getByTitle(old).first()).toHaveText('0f8fad5b…28950e');
  await expectAccessible(page);
});

test('a grace period of forever shows in Policy, Tune and Live', async ({ page, rejoin, open }) => {
  const away = { step: 'held', player: 'ben', match: 'm1', session: 's1', reason: 'timeout' };
  await rejoin.api('POST', '/sources/eu/events', [...events, away]);

  await open('/policy?source=eu');
  await expect(page.getByText('defaults that nobody chose')).toBeVisible();
  await page.getByLabel('Grace period').fill('forever');
  await page.getByRole('button', { name: /^Save/ }).click();
  await expect(page.getByText('defaults that nobody chose')).toBeHidden();
  await expect(page.getByLabel('Grace period')).toHaveValue('forever');

  await open('/tune?source=eu');
  await expect(page.getByText('Now forever')).toBeVisible();
  await open('/live?source=eu');
  await expect(page.getByText('Held until the match ends').first()).toBeVisible();
});
