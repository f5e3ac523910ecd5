import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, expectAccessible, test } from './fixtures';
import { downloadedBy } from './saved';

const peers: ChildProcess[] = [];
test.afterEach(() => peers.splice(0).forEach((peer) => peer.kill()));

/** Runs one of the real Socket.IO programs, and gives the first line that it prints. */
async function startSocketIO(args: string[], url = ''): Promise<string> {
  const peer = spawn(process.execPath, args, {
    cwd: '../build/peers/socketio',
    env: { ...process.env, REJOIN_URL: url },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  peers.push(peer);
  const [line] = (await once(createInterface(peer.stdout), 'line')) as [string];
  return line;
}

test("a report's drop is staged on a player of a real game", async ({ page, open, rejoin }) => {
  const at = (seconds: number) => new Date(Date.now() - 60_000 + seconds * 1000).toISOString();
  const { id } = await rejoin.api<{ id: string }>('POST', '/reports', {
    source: 'eu',
    player: 'ana',
    policy: { grace_ms: 30_000 },
    timeline: [
      { at: at(0), step: 'joined', session: 's1' },
      { at: at(5), step: 'dropped', session: 's1', fault: 'late_close' },
      { at: at(5), step: 'detected', session: 's1' },
      { at: at(5.2), step: 'attempted', session: 's2' },
      { at: at(5.2), step: 'accepted', session: 's2' },
      { at: at(6.2), step: 'closed', session: 's1', reason: 'connection_lost' },
    ],
  });
  await open(`/reports/${id}?source=eu`);
  await page.getByRole('link', { name: 'Reproduce' }).click();
  await page.getByRole('button', { name: 'Run on my game' }).click();
  await expect(page.getByText('No one is playing through a tap')).toBeVisible();

  const upstream = await startSocketIO(['server.js', '30000']);
  const tap = await rejoin.api<{ url: string }>('PUT', '/sources/staging/tap', {
    upstream,
    grace_ms: 30_000,
  });
  await startSocketIO(['client.js'], tap.url);
  await expect(page.getByRole('dialog').getByLabel('Player')).toContainText('on staging');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Drop this player' }).click();

  // Each run costs the player their slot, and they come back under the same name.
  await expect(page.getByText(/^Reproduced: after late_close.*in 3 of 3 runs/)).toBeVisible();
  await expectAccessible(page);
  const { text } = await downloadedBy(page.getByRole('button', { name: 'Download the case' }));
  expect(text).toContain('outcome: resumed');
});
