import { expect, expectAccessible, test } from './fixtures';
import { importDrops } from './imports';

const policy = '/sources/sim/policy';

test('a change is checked, warned about, kept across a restart and undone', async ({
  page,
  open,
  rejoin,
}) => {
  await open('/policy');
  const grace = page.getByLabel('Grace period').first();

  await grace.fill('soon');
  await grace.blur();
  await expect(page.getByText('Write it like')).toBeVisible();
  await grace.fill('5ms');
  await expect(page.getByRole('alert')).toContainText('must be from 100 ms');

  await grace.fill('10m');
  await expect(page.getByText('A token can expire inside the grace period')).toBeVisible();
  expect(await rejoin.api('GET', policy)).toMatchObject({ grace_ms: 30_000 });

  await page.getByRole('button', { name: 'Add override' }).click();
  await page.getByLabel('For players with').fill('platform:ios, connection:cellular');
  await page.getByLabel('Note').fill('Long tunnels');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save anyway' }).click();
  const latest = page.getByRole('region', { name: 'History' }).getByRole('listitem').first();
  await expect(latest).toContainText(/owner.*Grace period 30 s → 10 min.*Long tunnels/s);

  await rejoin.restart();
  expect(await rejoin.api('GET', policy)).toMatchObject({
    grace_ms: 600_000,
    overrides: [{ when: { platform: 'ios', connection: 'cellular' }, grace_ms: 60_000 }],
  });

  await latest.getByRole('button', { name: 'Undo' }).click();
  await expect(grace).toHaveValue('30s');
  expect(await rejoin.api('GET', policy)).toMatchObject({ grace_ms: 30_000, overrides: [] });
});

test('two editors do not overwrite each other', async ({ page, open, rejoin }) => {
  await open('/policy');
  await page.getByLabel('Grace period').fill('45s');
  await rejoin.api('PATCH', policy, { heartbeat_timeout_ms: 6000 });

  // The page may have seen the other change by now; if not, the server tells it.
  await page.keyboard.press('Enter');
  await expect(page.getByText('changed the policy while you were editing')).toBeVisible();
  expect(await rejoin.api('GET', policy)).toMatchObject({ grace_ms: 30_000 });

  await page.getByRole('button', { name: 'Keep my edits' }).click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByText('The policy is saved')).toBeVisible();
  expect(await rejoin.api('GET', policy)).toMatchObject({ grace_ms: 45_000, heartbeat_timeout_ms: 6000 });
});

test('two people each add an override, in the language of the search', async ({
  page,
  open,
  rejoin,
  colleague,
}) => {
  await importDrops(rejoin, new Date(), 10, [
    [7, 'wifi', 4],
    [3, 'cellular', 20],
  ]);
  await open('/policy?source=eu');
  await expect(page.getByLabel('Grace period')).toHaveValue('10s');
  await page.getByRole('button', { name: 'Add override' }).click();
  await page.getByLabel('For players with').fill('connection:celular');
  await expect(page.getByText('Matches none of 10 recent players')).toBeVisible();
  await page.getByLabel('For players with').fill('Connection:cellular');
  await expect(page.getByText('Matches 3 of 10 recent players')).toBeVisible();

  const other = await colleague('/policy?source=eu', 'operator');
  await other.getByRole('button', { name: 'Add override' }).click();
  await other.getByLabel('For players with').fill('platform:ios, platform:android');
  await expect(other.getByRole('alert')).toContainText('list its values together');
  await other.getByLabel('For players with').fill('platform:ios,android');
  await other.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(other.getByLabel('For players with')).toHaveCount(2);

  await page.getByLabel('Note').press('Enter');
  await page.getByRole('button', { name: 'Keep my edits' }).click();
  await expect(page.getByLabel('For players with')).toHaveCount(3);
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByText('The policy is saved')).toBeVisible();
  expect(await rejoin.api('GET', '/sources/eu/policy')).toMatchObject({
    grace_ms: 10_000,
    overrides: [
      { when: { platform: 'android' } },
      { when: { platform: 'ios' } },
      { when: { connection: 'cellular' } },
    ],
  });
});

test('a trial shows in Policy, and is over once someone undoes it', async ({ page, open, rejoin }) => {
  await rejoin.api('POST', '/sources/sim/tuning/apply', { terms: { grace_ms: 60_000 }, trial_ms: 3_600_000 });
  await open('/policy');
  await expect(page.getByText('on trial: grace period 30 s to 60 s')).toBeVisible();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByLabel('Grace period')).toHaveValue('30s');
  await expect(page.getByText('on trial')).toBeHidden();
});

test('a tapped source shows its overrides, and says at once that its grace period is fixed', async ({
  page,
  open,
  rejoin,
}) => {
  await rejoin.api('PUT', '/sources/eu/tap', { upstream: rejoin.origin, grace_ms: 30_000 });
  await importDrops(rejoin, new Date(), 30, [[5, 'cellular', 40]]);
  await rejoin.api('POST', '/sources/eu/tuning/apply', {
    terms: { token_lifetime_ms: 900_000 },
    when: [{ connection: 'cellular' }],
  });
  await open('/policy?source=eu');
  await expect(page.getByLabel('For players with')).toHaveValue('connection:cellular');
  await expect(page.getByRole('group', { name: 'Override 1' }).getByLabel('Grace period')).toBeDisabled();

  await open('/tune?source=eu&grace_ms=45000');
  await expect(page.getByText('only describes the tapped server')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Apply…' })).toBeDisabled();
});
