import { markup, staleRestore } from './drops';
import { expect, expectAccessible, test } from './fixtures';
import { copiedBy, downloadedBy } from './saved';

test('a report shows its verdict and evidence, and what a player wrote stays text', async ({
  page,
  open,
  rejoin,
}) => {
  const drop = staleRestore(markup, { [markup]: markup }, [{ what: markup, patch: [] }]);
  await rejoin.api('POST', '/sources/eu/import', [{ ...drop, kind: 'capture' }]);
  const filed = { ...drop, source: 'eu', message: markup, attributes: { guild: markup } };
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', filed);

  await open(`/reports/${id}`);
  await expect(page).toHaveURL(/source=eu/);
  await expect(page.getByText('without what changed while they were away').first()).toBeVisible();
  const steps = page.getByRole('list', { name: 'Handshake' }).getByRole('listitem');
  await expect(steps.filter({ has: page.getByRole('img', { name: 'Finding' }) })).toHaveText([
    /State sent.*\+12\.030 s/s,
  ]);
  await expect(page.getByRole('list', { name: 'Sessions' })).toContainText(
    /Old session.*Slot held 11 s.*New session/s,
  );
  await expect(page.getByRole('list', { name: 'Tokens' })).toContainText('Expires at +4 min');
  await expect(page.getByRole('row', { name: /^Differs/ }).getByRole('cell')).toHaveText([
    '3',
    '3',
    '4',
    '4',
    '3',
  ]);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Report on <img src…ld</b>');
  await expect(page.getByRole('main')).toContainText(markup);
  await expect(page.locator('main img, main b')).toHaveCount(0);
  await expectAccessible(page);

  expect(await copiedBy(page.getByRole('button', { name: 'Copy as ticket' }))).toContain('/score');
  const { text } = await downloadedBy(page.getByRole('button', { name: 'Download JSON' }));
  expect(JSON.parse(text)).toMatchObject({ id, message: markup, findings: [{ name: 'stale_restore' }] });
  expect(text).not.toContain('the-secret');

  await page.getByRole('link', { name: markup }).last().click();
  await expect(page.getByText('1 report', { exact: true })).toBeVisible();
  await expect(page.locator('main img, main b')).toHaveCount(0);
  await page.goBack();
  await page.getByRole('link', { name: 'Capture of this drop' }).click();
  await expect(page.getByRole('link', { name: 'Filed report of this drop' })).toBeVisible();
});

test('a long timeline and a large state are folded, and what is wrong stays in view', async ({
  page,
  open,
  rejoin,
}) => {
  const bag = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`item${n}`, n]));
  const rewards = Array.from({ length: 500 }, (_, n) => ({ what: `reward ${n}`, patch: [] }));
  const report = { ...staleRestore('ana', { bag }, rewards), source: 'eu' };
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', report);

  await open(`/reports/${id}?source=eu`);
  const handshake = page.getByRole('list', { name: 'Handshake' });
  await expect(handshake).toContainText('Stale state restored');
  await expect(handshake).not.toContainText('reward 40');
  await handshake.getByRole('button', { name: /\d+ more/ }).click();
  await expect(handshake).toContainText('reward 40');

  await expect(page.getByRole('row', { name: /^Differs: \/score/ })).toBeVisible();
  await page.getByLabel('Find a path').fill('item299');
  await expect(page.getByRole('rowheader')).toHaveText(['/bag/item299']);

  await open('/reports/none');
  await expect(page.getByRole('alert')).toContainText('There is no report');
});
