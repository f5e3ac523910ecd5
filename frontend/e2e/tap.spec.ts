import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, expectAccessible, test } from './fixtures';

const peers: ChildProcess[] = [];
const servers: Server[] = [];
const sockets: Socket[] = [];
test.afterEach(() => {
  peers.splice(0).forEach((peer) => peer.kill());
  sockets.splice(0).forEach((socket) => socket.destroy());
  servers.splice(0).forEach((server) => server.close());
});

/** A game of a studio's own, which welcomes whoever speaks over TCP. */
async function startOwnGame(port = 0): Promise<{ server: Server; upstream: string }> {
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => undefined).once('data', () => socket.write('{"op":"welcome"}\n')));
  });
  servers.push(server);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { server, upstream: `tcp://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function joinOwnGame(url: string): void {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => undefined);
  sockets.push(socket.resume());
  socket.write('{"op":"join","name":"ana","password":"hunter2"}\n');
}

/** Runs one of the real Colyseus programs, and gives the first line that it prints. */
async function startColyseus(program: string, url = ''): Promise<string> {
  // Node 20's own WebSocket never closes after a failed connect, which would end a client's retries.
  const flags = program === 'server' ? ['--experimental-websocket'] : [];
  const peer = spawn(process.execPath, [...flags, `colyseus/${program}.js`, '0.18', '120000'], {
    cwd: '../build/peers',
    env: { ...process.env, REJOIN_URL: url },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  peers.push(peer);
  const [line] = (await once(createInterface(peer.stdout), 'line')) as [string];
  return line;
}

test('a real Colyseus client is tapped, named, checked and dropped by clicking', async ({
  page,
  open,
  rejoin,
}) => {
  const upstream = await startColyseus('server');
  await open('/connect?way=tap');
  await page.getByRole('button', { name: 'Set up a tap' }).click();
  await page.getByLabel('Name', { exact: true }).fill('staging');
  await page.getByLabel('Game server').fill(upstream);
  await page.getByLabel('Grace period').fill('2m');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Start tap' }).click();

  const tap = page.getByRole('region', { name: 'Tap staging' });
  await startColyseus('client', await tap.locator('pre').innerText());
  await expect(page.getByRole('tabpanel').getByRole('status')).toContainText('Connected');
  await expect(tap).toContainText('Recognised Colyseus');
  await expectAccessible(page);
  await tap.getByRole('link', { name: 'Watch in Live' }).click();

  await page.getByRole('button', { name: 'Name this device' }).click();
  await page.getByLabel('Device name').fill('Ana’s Pixel');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Save' }).click();
  const row = page.getByRole('region', { name: 'Players' }).getByRole('listitem');
  await expect(row).toContainText('Ana’s Pixel');
  await page.getByLabel('Search players').fill('nobody');
  await expect(row).toHaveCount(0);
  await page.getByLabel('Search players').fill('pixel');
  await expect(row).toHaveCount(1);

  // The checklist waits out the 5 s in which a Colyseus client does not retry.
  await page.getByRole('tab', { name: 'Checklist' }).click();
  await expect(page.getByRole('button', { name: 'Run the checklist on this player' })).toBeVisible();
  // Somebody else starts it, and this viewer sees it begin.
  const player = await row.getByRole('link').first().innerText();
  await rejoin.api('POST', '/sources/staging/checklists', { player });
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

test('a tap says why it does not work, and one click names the player', async ({ page, open, rejoin }) => {
  const { server, upstream } = await startOwnGame();
  await once(server.close(), 'close');
  const { url } = await rejoin.api<{ url: string }>('PUT', '/sources/own/tap', { upstream });
  await open('/connect?way=tap&source=own');
  const health = page.getByRole('group', { name: 'Health of the tap' });

  joinOwnGame(url);
  await expect(health.getByRole('alert')).toContainText('refused');
  await expect(page.getByText('Waiting for the first event')).toHaveCount(0);

  await startOwnGame(Number(new URL(upstream).port));
  joinOwnGame(url);
  await expect(health).toContainText('json:password');
  await expect(health).not.toContainText('hunter2');
  await expect(health.getByRole('alert')).toHaveCount(0);
  await expectAccessible(page);
  await health.getByRole('button', { name: 'json:name' }).click();
  await expect(page.getByText('Players go by')).toContainText('json:name');

  joinOwnGame(url);
  await page.getByRole('link', { name: 'Watch in Live' }).click();
  await expect(page.getByRole('region', { name: 'Players' }).getByRole('listitem')).toContainText([/ana/]);
  await expect(health).toContainText('1 open');

  // Its port is taken while the console is down.
  await rejoin.stop();
  const squatter = await startOwnGame(Number(new URL(url).port));
  await rejoin.start();
  await open('/connect?way=tap&source=own');
  await expect(health).toContainText('The tap is not running');
  await expect(page.getByText('Connected.')).toHaveCount(0);
  await once(squatter.server.close(), 'close');
  await health.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('Waiting for the first event')).toBeVisible();
});

test("a tap takes a format file, and keeps a live source's grace period", async ({ page, open, rejoin }) => {
  await rejoin.api('POST', '/sources', { name: 'prod' });
  await rejoin.api('PATCH', '/sources/prod/policy', { grace_ms: 120_000 });
  await open('/connect?way=tap');
  await page.getByRole('button', { name: 'Set up a tap' }).click();
  await page.getByLabel('Name', { exact: true }).fill('prod');
  await page.getByLabel('Game server').fill((await startOwnGame()).upstream);
  await page.getByLabel('Protocol').selectOption('Your own format');
  const rules = `name: mygame
rules:
  - {from: client, when: {op: join}, fields: {player: name}, step: joined}
  - {from: server, when: {op: welcome}, step: joined}`;
  await page
    .getByRole('dialog')
    .locator('input[type=file]')
    .setInputFiles({ name: 'mygame.yaml', mimeType: 'text/yaml', buffer: Buffer.from(rules) });
  await expect(page.getByRole('dialog').locator('textarea')).toHaveValue(rules);
  await page.reload(); // the form keeps what was typed
  await page.getByRole('button', { name: 'Set up a tap' }).click();
  await page.getByLabel('Grace period').fill('30s');
  await expect(page.getByRole('switch', { name: 'Replace the 2 min' })).not.toBeChecked();
  await expectAccessible(page);
  await page.getByLabel('Grace period').clear();
  await page.getByRole('button', { name: 'Start tap' }).click();

  const tap = page.getByRole('region', { name: 'Tap prod' });
  await expect(tap).toContainText('Grace period: 2 min');
  joinOwnGame(await tap.locator('pre').innerText());
  await tap.getByRole('link', { name: 'Watch in Live' }).click();
  await expect(page.getByRole('region', { name: 'Players' }).getByRole('listitem')).toContainText('ana');
});

test('a tap that was told the wrong protocol offers the right one', async ({ page, open, rejoin }) => {
  const settings = { upstream: rejoin.origin, protocol: 'colyseus' };
  const { url } = await rejoin.api<{ url: string }>('PUT', '/sources/hub/tap', settings);
  await open('/live?source=hub');
  await fetch(`${url}/game/negotiate?negotiateVersion=1`, { method: 'POST' });
  const health = page.getByRole('group', { name: 'Health of the tap' });
  await expect(health).toContainText('Traffic is passing, but it is not Colyseus');
  await health.getByRole('button', { name: 'Read it as SignalR' }).click();
  await expect(health).toContainText('Reading SignalR');
});
