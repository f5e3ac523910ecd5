import { openChannel } from './channel';
import { lateReturn } from './drops';
import { expect, expectAccessible, test } from './fixtures';
import { importDrops } from './imports';

// One story, so that the wait for an alert passes while the policy is tuned.
test('late returns raise an alert, and a longer grace period is tried on cellular', async ({
  page,
  rejoin,
  open,
}) => {
  const channel = await openChannel();
  await open('/alerts');
  await page.getByLabel('Address').fill(channel.url);
  await page.getByRole('button', { name: 'Test and save' }).click();
  await expect.poll(channel.received).toContain('Alerts will arrive here');

  await importDrops(rejoin, new Date(Date.now() - 3_600_000), 30, [
    [100, 'wifi', 4],
    [60, 'cellular', 10],
    [40, 'cellular', 34],
  ]);
  await open('/tune?source=eu');
  const whatIf = page.getByRole('region', { name: 'What if' });
  const line = page.getByRole('slider', { name: 'Proposed grace period' });
  await expect(page.getByText('A grace period of 34 s is the shortest')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Success over time' })).toBeVisible();
  await expectAccessible(page);

  // The figures follow a drag with the network cut.
  await line.hover();
  await page.mouse.down();
  await page.context().setOffline(true);
  const { x, y } = (await line.boundingBox()) ?? { x: 0, y: 0 };
  await page.mouse.move(x + 150, y + 50);
  await expect(whatIf).toContainText('+40 players');
  await expect(page.getByRole('row', { name: /^cellular/ })).toContainText(/60%\s*100%/);
  await page.context().setOffline(false);
  await page.mouse.up();
  await expect(page).toHaveURL(/grace_ms=4\d000/);

  await page.getByRole('button', { name: 'Reset' }).click();
  await page.getByLabel('Filter the drops').fill('connection:cellular');
  await page.keyboard.press('Enter');
  await expect(whatIf).toContainText('over 100 drops');
  await line.press('PageUp');
  await line.press('ArrowLeft');
  await expect(line).toHaveAttribute('aria-valuetext', '39 s');

  await whatIf.getByRole('button', { name: 'Apply…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('It affects 100 of the 200 drops');
  await dialog.getByLabel('Note').fill('Tunnels');
  await dialog.getByRole('switch', { name: 'Only as a trial' }).check();
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Start the trial' }).click();
  await expect(page.getByRole('row', { name: /Tunnels/ })).toContainText('Waiting for drops');
  await expect(whatIf.getByRole('button', { name: 'Apply…' })).toBeFocused();
  expect(await rejoin.api('GET', '/sources/eu/policy')).toMatchObject({
    grace_ms: 30_000,
    overrides: [{ when: { connection: 'cellular' }, grace_ms: 39_000 }],
  });

  await importDrops(rejoin, new Date(), 39, [[40, 'cellular', 34]]);
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(page.getByRole('row', { name: /Tunnels/ })).toContainText('As predicted');
  await page.getByRole('button', { name: 'Revert now' }).click();
  await expect(line).toHaveAttribute('aria-valuetext', '30 s');

  await expect.poll(channel.received).toContain('eu: A new issue: Back after the grace period');
  channel.close();
  await open('/alerts');
  await expect(page.getByRole('link', { name: /Alerts \d+ new/ })).toBeVisible();
  await expect(page.getByRole('row', { name: /Back after the grace period/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Dismiss all' }).click();
  await expect(page.getByRole('link', { name: 'Alerts', exact: true })).toBeVisible();
});

test('each filtered platform shows its own limit, and a missing column is named', async ({
  page,
  open,
  rejoin,
}) => {
  const returns = ['ios', 'android'].map((platform) => ({
    ...lateReturn('ana', { platform }),
    kind: 'capture',
  }));
  await rejoin.api('POST', '/sources/eu/import', returns);
  await rejoin.api('PATCH', '/sources/eu/policy', {
    overrides: [{ players: 'platform:ios', grace_ms: 60_000 }],
  });
  await open('/tune?source=eu&q=platform:ios,android');
  await expect(page.getByText('is now 30 s for platform android, 60 s for platform ios')).toBeVisible();
  await page.getByLabel('Grace period', { exact: true }).fill('60s');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Apply…' }).click();
  await expect(page.getByRole('dialog')).toContainText('Grace period 30 s to 60 s for platform android.');

  await rejoin.api('POST', '/sources/us/import', [{ kind: 'capture', at: new Date(), outcome: 'resumed' }]);
  await open('/tune?source=us');
  await expect(page.getByText('the column gap_ms')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Gap percentiles' })).not.toContainText('0 ms');
});

test('a first run simulates a day to learn on', async ({ page, open, rejoin }) => {
  await open('/tune');
  await page.getByRole('button', { name: 'Simulate a day' }).click();
  await expect(page.getByText('is the shortest that saves 95%')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('main').getByRole('link', { name: 'Inbox' }).click();
  await expect(page.getByText('These players are simulated')).toBeVisible();
  await expect(page.getByRole('row', { name: /100% region asia/ })).toBeVisible();
  await expect(rejoin.api('POST', '/simulated-day')).rejects.toThrow('409');
});
