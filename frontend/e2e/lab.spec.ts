import { writeFile } from 'node:fs/promises';
import { lateReturn, staleRestore } from './drops';
import { expect, expectAccessible, test } from './fixtures';
import { downloadedBy } from './saved';

test('a report is reproduced beside its replay, and kept as a case that runs anywhere', async ({
  page,
  open,
  rejoin,
}) => {
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', {
    ...staleRestore('ana'),
    source: 'eu',
  });
  await open(`/reports/${id}?source=eu`);
  await page.getByRole('link', { name: 'Reproduce' }).click();

  await expect(
    page.getByText(/Reproduced on the model server.*without that mistake it resumes cleanly/),
  ).toBeVisible();
  for (const side of ['original', 'replay']) {
    await expect(page.getByRole('region', { name: `Timeline of the ${side}` })).toContainText(
      'Stale state restored',
    );
  }
  await page.getByText('The same faults on').click();
  await expect(page.getByRole('row', { name: 'restore_held_state' })).toContainText('Same as the original');
  await expectAccessible(page);

  await expect(page.getByText('Guessed, since')).toContainText('heartbeat timeout 8 s');

  // The case states what should happen, so the mistake fails it.
  await expect(page.getByRole('alert')).toContainText(/Failed.*stale_restore/s);
  await page.getByRole('radio', { name: 'Without it' }).check();
  await expect(page.getByText('Passed.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Timeline of the replay' })).not.toContainText('Stale state');

  const { name, text } = await downloadedBy(page.getByRole('button', { name: 'Download YAML' }));
  const file = test.info().outputPath(name);
  await writeFile(file, text);
  expect(() => rejoin.run('run', file)).toThrow();
  expect(JSON.parse(rejoin.run('run', '--json', '--without-bugs', file))).toMatchObject({
    items: [{ passed: true }],
  });

  await page.getByRole('button', { name: 'Save as a case' }).click();
  await page.getByRole('main').getByRole('link', { name: 'Lab' }).click();
  const saved = page.getByRole('region', { name: 'Saved cases' });
  await expect(saved.getByRole('listitem')).toContainText('Failed');
  await expectAccessible(page);

  await saved.getByRole('link').click();
  await page.getByRole('tab', { name: 'Scenario' }).click();
  await page.getByLabel('Scenario as YAML').fill(text.replace(/^bugs:.*$/m, 'bugs: []'));
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect.poll(() => rejoin.api('GET', '/lab/cases')).toHaveProperty('items.0.last_result.failures', []);
  await page.getByRole('main').getByRole('link', { name: 'Lab' }).click();
  await page.getByRole('button', { name: 'Run all' }).click();
  await expect(page.getByText(/(\d+) of \1 cases passed/)).toBeVisible();

  await saved.getByRole('link').click();
  await page.getByRole('button', { name: 'Delete this case' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(saved).toContainText('None yet');
});

test('a longer grace period is tried by hand and by sweep', async ({ page, open, rejoin }) => {
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', { ...lateReturn('ana'), source: 'eu' });
  await open(`/reproduce/${id}`);
  const replay = page.getByRole('region', { name: 'Timeline of the replay' });
  await expect(replay).toContainText('Resume refused');

  await page.getByLabel('While away', { exact: true }).selectOption('vulnerable');
  await page.getByLabel('Grace period').fill('45s');
  await page.keyboard.press('Enter');
  await expect(replay).toContainText('Resume accepted');
  await page.reload();
  await expect(replay).toContainText('Resume accepted');
  await expect(page.getByLabel('Grace period')).toHaveValue('45s');
  const { text } = await downloadedBy(page.getByRole('button', { name: 'Download YAML' }));
  expect(text).toMatch(/grace: 45s.*while_away: vulnerable/);

  await page.getByRole('tab', { name: 'Sweep' }).click();
  await expect(page.getByRole('button', { name: 'Grace period 15 s, gap 7.5 s. Resumed' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Grace period 15 s, gap 30 s. Refused' }).click();
  await expect(replay).toContainText('too late for the 15 s grace period');
  await expect(page.getByLabel('Gap', { exact: true })).toHaveValue('30s');

  await page.goBack();
  await expect(page.getByRole('button', { name: 'Grace period 90 s, gap 7.5 s' })).toBeVisible();
});

test('a case is written, mended, stepped through and played in Live', async ({ page, open }) => {
  await open('/lab/new');
  const editor = page.getByLabel('Scenario as YAML');
  const scenario = (fault: string) =>
    `name: Ghost\nbugs: [keep_old_session]\nsteps:\n  - {at: 2s, player: ana, fault: ${fault}}\n`;

  await editor.fill(scenario('half_opn') + '# padding\n'.repeat(100));
  const mistake = page.getByRole('alert');
  await expect(mistake).toContainText(/Line 4.*choose from .*half_open/);
  await expect(mistake).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: 'Go to line 4' }).click();
  await expect(page.getByText('4', { exact: true })).toBeInViewport();
  await expect(mistake).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await editor.fill(scenario('half_open'));
  await expect(page.getByRole('alert')).toContainText(/Failed.*duplicate_session/s);

  await page.getByRole('tab', { name: 'Step through' }).click();
  const arena = page.getByRole('img', { name: /^Arena/ });
  await expect(arena).toHaveAccessibleName(/ana has a ghost/);
  await page.getByRole('slider').press('Home');
  await expect(arena).not.toHaveAccessibleName(/ghost/);
  await page.getByRole('button', { name: 'Next step' }).click();
  await expect(page.getByRole('img', { name: 'Sessions: Unnoticed' })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Play in Live' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Live');
  await expect(page.getByRole('img', { name: /^Arena/ })).toHaveAccessibleName(/has a ghost/);

  await page.getByRole('link', { name: 'Lab', exact: true }).click();
  await page.getByRole('link', { name: 'New case' }).click();
  await expect(editor).toHaveValue(scenario('half_open'));
});

const crowd = `name: Crowd
steps:
  - {at: 9s, player: ana, fault: cut} # the gap
  - {at: 1s, player: ben, fault: cut, for: 3s}
  - {at: 2s, player: cy, fault: cut, for: 3s}
  - {at: 3s, player: dev, fault: cut, for: 3s}
  - {at: 20s, player: eve, fault: cut, for: 70s}
`;

test('one scenario feeds the fields, the banner, the sweep and what is saved', async ({
  page,
  open,
  rejoin,
}) => {
  const { id } = await rejoin.api<{ id: string }>('POST', '/lab/cases', { yaml: crowd });
  await open(`/lab/${id}?tab=scenario`);
  const editor = page.getByLabel('Scenario as YAML');
  const gap = page.getByLabel('Gap', { exact: true });
  await expect(page.getByText('Passed.').locator('..')).toContainText(
    /eve: refused.*ben, cy, dev and 1 more: resumed/,
  );
  await expect(gap).toHaveValue('2s');

  await gap.fill('0');
  await gap.press('Enter');
  await expect(gap).toHaveAccessibleDescription('From 1 ms to 60 min.');

  await editor.fill(crowd.replace('Crowd', 'Lift'));
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Lift');
  await page.route('**/lab/runs', (request) => request.abort(), { times: 1 });
  await gap.fill('7s');
  await gap.press('Enter');
  await expect(page.getByRole('alert')).toContainText('does not answer');
  await page.getByRole('button', { name: 'Run with these' }).click();
  await expect(editor).toHaveValue(/name: Lift.*player: ana, fault: cut, for: 7s\} # the gap/s);

  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('button', { name: 'Grace period 20 s, gap 10 s. Resumed' }).click();
  await expect(page.getByRole('region', { name: 'Timeline' })).toContainText('Resume accepted');
  await expect(page.getByLabel('Report', { exact: true }).locator(':checked')).toHaveText(/^ana/);

  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('textbox', { name: 'Token lifetime' }).fill('12s');
  await page.keyboard.press('Enter');
  await expect(
    page.getByRole('button', { name: 'Grace period 20 s, gap 10 s. Refused: token' }),
  ).toBeVisible();

  // The field is entered only by the press that saves.
  await page.getByRole('textbox', { name: 'Grace period' }).fill('forever');
  await page.getByRole('button', { name: 'Save as a new case' }).click();
  await expect(page).not.toHaveURL(new RegExp(id));
  const { items } = await rejoin.api<{ items: { yaml: string }[] }>('GET', '/lab/cases');
  expect(items[0]?.yaml).toMatch(/name: Lift.*for: 10s.*grace: forever, token_lifetime: 12s/s);
  expect(items[1]?.yaml).toBe(crowd);
});

test("a colleague's save is not overwritten, and a viewer sees the replay on a phone", async ({
  page,
  open,
  colleague,
  rejoin,
}) => {
  const { id } = await rejoin.api<{ id: string }>('POST', '/lab/cases', { yaml: crowd });
  await open(`/lab/${id}?tab=scenario`);
  const editor = page.getByLabel('Scenario as YAML');
  const save = page.getByRole('button', { name: 'Save', exact: true });
  const stored = async () => (await rejoin.api<{ yaml: string }>('GET', `/lab/cases/${id}`)).yaml;

  await editor.fill(crowd + '# mine\n');
  await rejoin.api('PUT', `/lab/cases/${id}`, { yaml: crowd + '# theirs\n' });
  await page.reload();
  await expect(editor).toHaveValue(/# mine/);
  await save.click();
  await page.getByRole('button', { name: 'Show theirs' }).click();
  await expect(editor).toHaveValue(/# theirs/);
  expect(await stored()).toContain('# theirs');
  await page.getByRole('button', { name: 'Undo' }).click();
  await save.click();
  await expect.poll(stored).toContain('# mine');

  const viewer = await colleague(`/lab/${id}`, 'viewer');
  await viewer.setViewportSize({ width: 390, height: 800 });
  await expect(viewer.getByRole('img', { name: /^Arena/ })).toBeVisible();
  await expect.poll(async () => (await viewer.getByRole('slider').boundingBox())?.width).toBeGreaterThan(250);
});

test('a long list of cases is shown a page at a time, failures first', async ({ page, open, rejoin }) => {
  const failing = 'name: Oldest\nbugs: [no_resume]\nsteps: [{at: 2s, fault: cut}]';
  const { id } = await rejoin.api<{ id: string }>('POST', '/lab/cases', { yaml: failing });
  await rejoin.api('POST', `/lab/results?id=${id}`);
  for (let n = 0; n < 55; n++)
    await rejoin.api('POST', '/lab/cases', { yaml: `name: Case ${n}\nsteps: [{fault: cut}]` });
  await open('/lab');
  const names = page.getByRole('region', { name: 'Saved cases' }).getByRole('link');
  await expect(names).toHaveCount(50);
  await expect(names.first()).toHaveText('Oldest');
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect(names).toHaveCount(56);
  await page.getByLabel('Find a case by name').fill(' case 54');
  await expect(names).toHaveText(['Case 54']);
});
