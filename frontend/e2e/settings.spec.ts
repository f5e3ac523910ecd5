import { expect, expectAccessible, test } from './fixtures';

test('an admin sets what a source keeps, in the form’s words', async ({ page, open, rejoin }) => {
  const days = page.getByLabel('Days to keep clean timelines');
  const save = page.getByRole('button', { name: 'Save' });
  await open('/settings');
  await days.fill('1.5');
  await save.click();
  await expect(page.getByRole('alert')).toContainText(
    '“Days to keep clean timelines” must be a whole number',
  );
  await days.fill('100');
  await save.click();
  await expect(page.getByRole('alert')).toContainText('“Days to keep clean timelines”, “Days to keep other');

  await days.fill(' 3 ');
  await page.getByLabel('Most captures').fill('50,000');
  await page.getByLabel('State paths to ignore').fill('/x \n/y\n');
  await page.reload();
  await save.click();
  await expect(page.getByText('are saved')).toBeVisible();
  expect(await rejoin.api('GET', '/sources/sim')).toMatchObject({
    clean_body_days: 3,
    max_captures: 50_000,
    ignore_paths: ['/x', '/y'],
  });
});

test('erasing a player shows what will go, and a name that matches nobody is an error', async ({
  page,
  open,
  rejoin,
}) => {
  const attributes = { server_player: 'uid-77' };
  await rejoin.api('POST', '/sources/eu/events', [
    { step: 'joined', player: 'mira', session: 's1', attributes },
    { step: 'held', player: 'mira', session: 's1' },
  ]);
  await rejoin.api('POST', '/sources/eu/flush');
  await rejoin.api('POST', '/reports', { source: 'eu', player: 'uid-77', message: 'Lost my sword' });
  await open('/settings');
  await page.getByRole('button', { name: 'Erase a player' }).click();
  const player = page.getByRole('textbox', { name: 'Player' });
  const erase = page.getByRole('button', { name: 'Erase for good' });
  await player.fill('uid-7');
  await player.press('Enter');
  await expect(page.getByRole('alert')).toContainText('no player or device named "uid-7"');

  await player.fill('uid-77 ');
  await player.press('Enter');
  await expect(page.getByRole('region', { name: 'What will go' })).toContainText(/mira\s*uid-77\s*2 reports/);
  await expectAccessible(page);
  await player.fill('mira');
  await expect(erase).toBeHidden();

  await player.press('Enter');
  await erase.dblclick();
  await expect(page.getByText('Erased mira, with 2 reports.')).toBeVisible();
  expect(await rejoin.api('GET', '/reports')).toMatchObject({ items: [] });
  expect(await rejoin.api('GET', '/sources/eu/players')).toMatchObject({ items: [] });
});

test('a source named sim, and an outside address with no scheme, are refused aloud', async ({
  page,
  open,
}) => {
  await open('/connect?way=sentry');
  await page.getByLabel('Name of the source').fill('sim');
  await page.getByRole('button', { name: 'Make the source' }).click();
  await expect(page.getByText("is the simulated server's name")).toBeVisible();

  await page.getByText('Sending from another machine?').click();
  const address = page.getByLabel('as your game reaches it');
  await address.fill('rejoin.example:7421');
  await expect(page.getByText('as in https://rejoin.example:7421')).toBeVisible();
  await address.fill('https://rejoin.example:7421/');
  await expect(page.getByRole('tabpanel')).toContainText('https://YOUR_KEY@rejoin.example:7421/1');
});
