import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, expectAccessible, test } from './fixtures';

const peers: ChildProcess[] = [];
test.afterEach(() => peers.splice(0).forEach((peer) => peer.kill()));

/** Runs one of the real Colyseus programs, and gives the first line that it prints. */
async function startColyseus(program: string, url = ''): Promise<string> {
  const peer = spawn(
    process.execPath,
    ['--experimental-websocket', `colyseus/${program}.js`, '0.18', '120000'],
    {
      cwd: '../build/peers',
      env: { ...process.env, REJOIN_URL: url },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  peers.push(peer);
  const [line] = (await once(createInterface(peer.stdout), 'line')) as [string];
  return line;
}

test('a real Colyseus client is tapped, named, checked and dropped by clicking', async ({ page, open }) => {
  const upstream = await startColyseus('server');
  await open('/connect?way=tap');
  await page.getByRole('button', { name: 'Set up a tap' }).click();
  await page.getByLabel('Name').fill('staging');
  await page.getByLabel('Game server').fill(upstream);
  await page.getByLabel('Grace period').fill('2m');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start tap' }).click();

  const tap = page.getByRole('region', { name: 'Tap staging' });
  await startColyseus('client', await tap.locator('pre').innerText());
  await expect(page.getByRole('tabpanel').getByRole('status')).toContainText('Connected');
  await expectAccessible(page);
  await tap.getByRole('link', { name: 'Watch in Live' }).click();

  await page.getByRole('button', { name: 'Name this device' }).click();
  await page.getByLabel('Device name').fill('Ana’s Pixel');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  const row = page.getByRole('region', { name: 'Players' }).getByRole('listitem');
  await expect(row).toContainText('Ana’s Pixel');

  // The checklist waits out the 5 s in which a Colyseus client does not retry.
  await page.getByRole('tab', { name: 'Checklist' }).click();
  await page.getByRole('button', { name: 'Run the checklist on this player' }).click();
  await expect(row).toContainText('Away');
  await page.getByRole('button', { name: 'Stop the checklist' }).click();
  await expect(page.getByText('It ended early')).toBeVisible();
  await expect(row).toContainText('Connected');
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Faults' }).click();
  await expect(page.getByRole('button', { name: 'Kick' })).toHaveCount(0);
  await page.getByLabel('Lasts for').fill('200ms');
  await page.getByRole('button', { name: 'Lose reply' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'loses the reply' })).toContainText(
    'Token burned',
  );
});
