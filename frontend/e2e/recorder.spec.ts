import type { Page } from '@playwright/test';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import ts from 'typescript';
import { fingerprint, type Options, type Recorder } from '../../app/kit/recorder';
import type { components } from '../src/api/schema';
import { expect, test } from './fixtures';

const source = readFileSync('../app/kit/recorder.ts', 'utf8');
const script = ts.transpile(source, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 });

// A game on an origin of its own.
const game = createServer((request, response) => {
  response.setHeader('Content-Type', request.url === '/' ? 'text/html' : 'text/javascript');
  response.end(request.url === '/' ? '<title>Game</title>' : script);
});
test.beforeAll(() => once(game.listen(0, '127.0.0.1'), 'listening'));
test.afterAll(() => game.close());

async function launch(page: Page, options: Options) {
  await page.goto(`http://127.0.0.1:${(game.address() as AddressInfo).port}/`);
  return page.evaluateHandle(async (options) => {
    const kit = (await import(`${location.origin}/recorder.js`)) as { Recorder: typeof Recorder };
    return new kit.Recorder(options);
  }, options);
}

test('a fingerprint is the start of a SHA-256, at every length of padding', () => {
  for (let length = 0; length < 140; length++) {
    const secret = 'é'.padEnd(length, 'x');
    expect(fingerprint(secret)).toBe(createHash('sha256').update(secret).digest('hex').slice(0, 16));
  }
});

test('a report outlives an outage and a reload, and a refusal files itself', async ({ page, rejoin }) => {
  const key = rejoin.run('key', 'add', 'game', '--role', 'reporter', '--source', 'eu');
  const options = { url: rejoin.origin, key, player: 'ana' };
  const search = async (q: string) =>
    (await rejoin.api<{ items: unknown[] }>('GET', `/reports?q=${q}`)).items;
  await rejoin.stop();

  let recorder = await launch(page, options);
  const id = await recorder.evaluate((recorder) => {
    const state = { bag: ['sword'], speed: [NaN, -Infinity] };
    recorder.record('joined', { session: 's1', token: 'hunter22' });
    recorder.record('dropped', { session: 's1', state });
    state.bag.pop();
    recorder.record('attempted', { token: 'hunter22' });
    recorder.record('accepted', { session: 's2' });
    recorder.record('restored', { session: 's2', state });
    recorder.record('synced', { session: 's2' });
    return recorder.report('My sword is gone, token hunter22');
  });
  expect(id).toBeUndefined();
  const kept = await page.evaluate(() => JSON.stringify(localStorage));
  expect(kept).toContain('My sword is gone');
  expect(kept).not.toContain('hunter22');

  recorder = await launch(page, options);
  await rejoin.start();
  await expect.poll(() => search('finding:state_changed platform:* sword')).toHaveLength(1);

  await recorder.evaluate((recorder) => {
    const at = Date.now();
    recorder.record('dropped', { at: at - 41_000, state: 'too large to send'.repeat(70_000) });
    recorder.record('attempted', { at });
    recorder.record('refused', { reason: 'grace_expired' });
  });
  await expect.poll(() => search('finding:grace_expired')).toMatchObject([{ player: 'ana', gap_ms: 41_000 }]);
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);

  await recorder.evaluate((recorder) => {
    recorder.identify({ player: 'ben' });
    return recorder.report('Slow arrows');
  });
  expect(await search('arrows')).toMatchObject([{ player: 'ben', findings: [] }]);
});

test('a recorder notices sleep and a stall by itself, and keeps few plays', async ({ page, rejoin }) => {
  const key = rejoin.run('key', 'add', 'game', '--role', 'reporter', '--source', 'eu');
  await page.clock.install();
  const recorder = await launch(page, { url: rejoin.origin, key, player: 'ana' });
  await recorder.evaluate((recorder) => {
    recorder.record('joined', { session: 's1', slot: 'red' });
    for (let n = 1; n <= 500; n++) recorder.record('playing', { session: 's1', seq: n, count: n });
  });

  await page.clock.fastForward(20_000); // as when a laptop's lid is closed
  await recorder.evaluate((recorder) => {
    recorder.record('dropped', { session: 's1', at: Date.now() - 19_900 });
    recorder.record('detected', { session: 's1' });
    recorder.record('accepted', { session: 's2', slot: 'red' });
    recorder.record('synced', { session: 's2' });
    recorder.acted();
  });
  const filed = page.waitForResponse((response) => response.request().method() === 'POST');
  await page.clock.runFor(7000);

  const { id } = (await (await filed).json()) as { id: string };
  const { findings, timeline = [] } = await rejoin.api<components['schemas']['Report']>(
    'GET',
    `/reports/${id}`,
  );
  expect(findings.map(({ name }) => name)).toEqual(['frozen_after_resume']);
  expect(timeline.map(({ step }) => step)).toEqual(expect.arrayContaining(['suspended', 'woke', 'stalled']));
  expect(timeline.filter(({ step }) => step === 'playing')).toMatchObject([{ seq: 500, node: 'client' }]);
});
