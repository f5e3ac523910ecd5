import type { Page } from '@playwright/test';
import { expect, expectAccessible, test } from './fixtures';

const rowsOf = (page: Page) => page.getByRole('region', { name: 'Players' }).getByRole('listitem');

test.describe('the simulated match', () => {
  test.use({ bots: 1 });

  test('a fault is watched to its result, which can be reported and opened', async ({ page, open }) => {
    await open('/live');
    const row = rowsOf(page).first();
    await expect(row).toContainText(/Connected.*[0-9a-f]{8}.* left/s);

    await page.getByLabel('Lasts for').fill('500ms');
    await page.getByRole('button', { name: 'Cut', exact: true }).click();
    const result = page.getByRole('listitem').filter({ hasText: 'both ends see it' });
    await expect(result).toContainText('Resumed');
    await expectAccessible(page);

    await result.getByRole('button', { name: 'Report this drop' }).click();
    await page.getByLabel('What did you see?').fill('The avatar jumped');
    await expectAccessible(page);
    await page.getByRole('button', { name: 'File report' }).click();
    await page.getByRole('link', { name: 'Open', exact: true }).click();
    await expect(page.getByText('The avatar jumped').first()).toBeVisible();
  });

  test('a recipe forces a duplicate, with its bug labelled and its ghost drawn', async ({
    page,
    open,
    rejoin,
  }) => {
    // The ghost lives until this timeout, which is to say for the whole test.
    await rejoin.api('PATCH', '/sources/sim/policy', { heartbeat_timeout_ms: 600_000 });
    await open('/live?tab=recipes');
    await page.getByRole('button', { name: 'Force a duplicate' }).click();

    await expect(rowsOf(page).first()).toContainText(/Planted.*Duplicate\s+for \d/s);
    await expect(page.getByRole('status').filter({ hasText: '1 duplicate' })).toBeVisible();
    await expect(page.getByRole('img', { name: /has a ghost/ })).toBeVisible();
    await expect(page.getByRole('listitem').filter({ hasText: 'Force a duplicate' })).toContainText(
      'Duplicate session',
    );

    await page.getByRole('tab', { name: 'Bugs' }).click();
    await page.getByRole('switch', { name: 'Keep old session' }).uncheck();
    await expect(page.getByText('Planted:')).toBeHidden();
    await expectAccessible(page);

    await page.getByRole('button', { name: 'Activity' }).click();
    await expect(page.getByRole('dialog')).toContainText(
      /removed the planted bugs.*Resumed · Duplicate session/s,
    );
    await expectAccessible(page);
    await page.keyboard.press('Escape');

    await page.getByRole('tab', { name: 'Recipes' }).click();
    await page.getByRole('link', { name: 'Open report' }).click();
    await expect(page.getByText('a bug planted, such as keep_old_session')).toBeVisible();
  });

  test('a long cut is pressed twice, cancelled by a colleague, and still right after a restart', async ({
    page,
    open,
    colleague,
    rejoin,
  }) => {
    await rejoin.api('PATCH', '/sources/sim/policy', { grace_ms: 1000 });
    await open('/live?player=ana&for=10m');
    await page.getByRole('button', { name: 'Cut', exact: true }).dblclick();
    const result = page.getByRole('group', { name: 'Result of cut for 10 min' });
    await expect(result).toContainText(/to go.*Not back yet/s);
    await result.getByRole('link', { name: 'Open report' }).click();
    await expect(page.locator('dt:text-is("Outcome") + dd')).toHaveText('Not back yet');
    await page.goBack();

    const bea = await colleague('/live?player=ana', 'tester');
    await bea.getByRole('button', { name: 'Cancel' }).click();
    await expect(result).toContainText(/Cancelled by bea.*Refused/s);
    await result.getByRole('link', { name: 'Open report' }).click();
    await expect(page).toHaveURL(/reports/);
    await page.goBack();

    await result.getByRole('button', { name: 'Report this drop' }).click();
    await page.getByLabel('What did you see?').fill('Thrown out');
    await rejoin.restart(); // which ends the match
    await page.reload();
    await expect(page.getByLabel('What did you see?')).toHaveValue('Thrown out');
    await page.keyboard.press('Escape');
    await expect(result).toContainText(/Cancelled by bea.*Refused/s);
  });

  test('a fault is fired from a phone', async ({ page, open }) => {
    await page.setViewportSize({ width: 390, height: 760 });
    await open('/live');
    await rowsOf(page).getByRole('link').first().click();
    await page.getByRole('button', { name: 'Forged token' }).click();
    await expect(page.getByText('Token rejected')).toBeInViewport();
    await page.getByRole('link', { name: 'All players' }).click();
    await expect(rowsOf(page)).toHaveCount(1);
  });

  test('an away player counts down, and the console outlives its own connection', async ({
    page,
    open,
    rejoin,
  }) => {
    await rejoin.api('PATCH', '/sources/sim/policy', { grace_ms: 600_000, token_lifetime_ms: 3_600_000 });
    await open('/live?for=10m');
    await page.getByRole('button', { name: 'Cut', exact: true }).click();
    await expect(rowsOf(page).first()).toContainText(/Away.* of grace/s);
    await expect(page.getByRole('img', { name: /is away/ })).toBeVisible();

    await rejoin.stop();
    await expect(page.getByText('The console lost its connection')).toBeVisible();
    await page.getByRole('tab', { name: 'Recipes' }).click();
    await expect(page.getByText('Rejoin does not answer')).toBeVisible();
    await rejoin.start();
    await expect(rowsOf(page).first()).toContainText('Connected');
    await expect(page.getByText('The console lost its connection')).toBeHidden();
    await expect(page.getByRole('button', { name: 'Force a duplicate' })).toBeVisible();
  });
});

test('a large source is searched, filtered and scrolled with only a screenful of rows', async ({
  page,
  open,
  rejoin,
}) => {
  const joined = (player: string, session: string, ago: number) => ({
    at: Date.now() - ago,
    step: 'joined',
    player,
    session,
    match: 'm-1',
  });
  const players = Array.from({ length: 5000 }, (_, index) => `p${String(index).padStart(4, '0')}`);
  rejoin.run('key', 'add', 'eu', '--role', 'server', '--source', 'eu');
  await rejoin.api('POST', '/sources/eu/events', [
    ...players.map((player) => joined(player, `${player}-1`, 20_000)),
    joined('p2500', 'p2500-2', 10_000),
  ]);

  await open('/live?source=eu');
  const rows = rowsOf(page);
  await expect(rows.first()).toContainText(/p2500.*Duplicate/s);
  await expect(page.getByRole('tab')).toHaveText(['History']);

  await rows.first().getByRole('link').first().press('ArrowDown');
  await expect(page.getByRole('heading', { name: 'p0000' })).toBeVisible();
  await expectAccessible(page);

  await rows.first().hover();
  await page.mouse.wheel(0, 1_000_000);
  await expect(rows.last()).toContainText('p4999');
  expect(await rows.count()).toBeLessThan(30);

  await page.keyboard.press('/');
  await page.keyboard.type('p123');
  await expect(rows).toHaveCount(10);
  await page.getByRole('radio', { name: 'Duplicates' }).check();
  await expect(page.getByText('No player matches')).toBeVisible();
  await page.reload();
  await expect(page.getByRole('searchbox')).toHaveValue('p123');

  await expect(rows).toHaveCount(0);
  await page.getByRole('radio', { name: 'All' }).check();
  await expect(rows).toHaveCount(10);
  await rejoin.stop();
  await rows.last().getByRole('link').first().click();
  await expect(page.getByRole('tabpanel')).toContainText('Not known until Rejoin answers');
});

test('a resume that beats the server to the drop is shown before the hold', async ({
  page,
  open,
  rejoin,
}) => {
  const start = Date.now() - 10_000;
  const timeline = [
    [0, 'joined', 's1'],
    [1000, 'dropped', 's1'],
    [3000, 'attempted', 's2'],
    [8000, 'held', 's1'],
  ] as const;
  await rejoin.api(
    'POST',
    '/sources/eu/events',
    timeline.map(([ms, step, session]) => ({ at: start + ms, step, session, player: 'ana', match: 'm-1' })),
  );
  await open('/live?source=eu&player=ana');
  await expect(page.getByRole('list', { name: 'Handshake' })).toContainText(
    /Attempted\s*\+2 s\s*Held\s*\+5 s/,
  );
});
