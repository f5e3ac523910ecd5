import { lateReturn } from './drops';
import { expect, test } from './fixtures';
import { importDrops } from './imports';

test('an issue takes one press once, and keeps a note while Rejoin is down', async ({
  page,
  open,
  rejoin,
}) => {
  await rejoin.api('POST', '/reports', { ...lateReturn('ana'), source: 'sim' });
  // The clock runs as usual. Moving it on only saves the waits for a refresh.
  await page.clock.install();
  await open('/inbox');
  await page.getByRole('link', { name: 'Back after the grace period' }).click();
  const activity = page.getByRole('region', { name: 'Activity', exact: true });
  const note = page.getByLabel('Note');

  // The first press is answered before the second comes, as on a quick network.
  await page.getByRole('button', { name: 'Ignore' }).click();
  await page.getByRole('button', { name: 'Reopen' }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await note.fill('  ');
  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(page.getByRole('alert')).toHaveText('Write the note first.');
  await note.fill('Seen in tunnels');

  await rejoin.stop();
  await page.clock.fastForward(5000);
  await expect(page.getByRole('alert').first()).toContainText('Rejoin does not answer');
  await expect(note).toHaveValue('Seen in tunnels');
  await rejoin.start();
  await page.clock.fastForward(2000);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.reload();
  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(activity.getByRole('paragraph')).toHaveText([/wrote/, 'Seen in tunnels', /ignored it/]);
  await expect(note).toBeEmpty();

  await page.evaluate(() => (location.hash = '#/issues/missing'));
  await expect(page.getByRole('alert')).toContainText('There is no issue');
  await expect(page.getByRole('main').getByRole('button')).toHaveText(['Try again']);

  // Nothing has fetched this screen's code yet.
  await rejoin.stop();
  await page.evaluate(() => (location.hash = '#/reproduce/missing'));
  await expect(page.getByRole('heading', { level: 1 })).toBeHidden();
  await expect(page.getByRole('alert')).toContainText('Rejoin does not answer');
  await rejoin.start();
  await page.clock.fastForward(2000);
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
});

test('Policy keeps its edits over a visit to Tune, which refuses aloud and recovers', async ({
  page,
  open,
  rejoin,
}) => {
  await importDrops(rejoin, new Date(), 30, [[20, 'wifi', 34]]);
  await open('/policy?source=eu');
  const grace = page.getByLabel('Grace period', { exact: true });
  await grace.fill('5ms');
  await expect(page.getByRole('alert')).toContainText('“Grace period” must be from 100 ms');
  await grace.fill('50s');
  await page.getByLabel('Note').fill(' Tunnels ');

  await page.getByRole('link', { name: 'Tune' }).click();
  const whatIf = page.getByRole('region', { name: 'What if' });
  for (const [typed, refusal] of Object.entries({ '45': 'Write it like', '0s': 'It must be from 100 ms' })) {
    await whatIf.getByRole('textbox', { name: 'Grace period' }).fill(typed);
    await page.keyboard.press('Enter');
    await expect(whatIf).toContainText(refusal);
    await expect(grace).toHaveValue(typed);
  }
  await rejoin.stop();
  await grace.fill('45s');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Rejoin does not answer');
  await rejoin.start();

  await whatIf.getByRole('button', { name: 'Apply…' }).click();
  const dialog = page.getByRole('dialog');
  const apply = dialog.getByRole('button', { name: 'Apply' });
  await expect(dialog).toContainText('30 s to 45 s');
  await rejoin.api('PATCH', '/sources/eu/policy', { grace_ms: 20_000 });
  await apply.click();
  await expect(dialog).toContainText(/20 s to 45 s.*The policy has changed/s);
  await dialog.getByRole('switch').check();
  await dialog.getByLabel('Length of the trial').fill('31d');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toHaveText('“Length of the trial” must be at most 720 h');
  await dialog.getByRole('switch').uncheck();
  await apply.click();
  await expect(page.getByText('Applied: grace period 20 s to 45 s')).toBeVisible();

  await page.getByRole('link', { name: 'Policy' }).click();
  await page.getByRole('button', { name: 'Keep my edits' }).click();
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const latest = page.getByRole('region', { name: 'History' }).getByRole('listitem').first();
  await expect(latest).toContainText(/45 s → 50 s.*“Tunnels”/s);

  await latest.getByRole('button', { name: 'Undo' }).focus();
  await page.keyboard.down('Enter');
  await expect(latest).toContainText('50 s → 45 s');
  await latest.getByRole('button', { name: 'Undo' }).focus();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await page.reload();
  await expect(grace).toHaveValue('45s');
});
