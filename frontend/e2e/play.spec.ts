import type { Page } from '@playwright/test';
import type { components } from '../src/api/schema';
import { expect, expectAccessible, test } from './fixtures';
import type { Rejoin } from './rejoin';

type Report = components['schemas']['Report'];

const arrowsShot = (page: Page) => page.locator('dt:text-is("Arrows") + dd');

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

async function join(page: Page, name = 'mira') {
  await page.getByLabel('Your name').fill(name);
  await press(page, 'Join');
  await expect(page.getByRole('img', { name: 'Arena with 1 player' })).toBeVisible();
}

async function sendReport(page: Page, rejoin: Rejoin): Promise<Report> {
  const answered = page.waitForResponse('**/api/v1/reports');
  await press(page, 'Send report');
  const { id } = (await (await answered).json()) as { id: string };
  return rejoin.api<Report>('GET', `/reports/${id}`);
}

const countReports = async (rejoin: Rejoin, q: string) =>
  (await rejoin.api<{ total: number }>('GET', `/reports?q=${q}`)).total;

async function statuses(rejoin: Rejoin): Promise<string[]> {
  const { items } = await rejoin.api<{ items: { status: string }[] }>('GET', '/sources/sim/players');
  return items.map(({ status }) => status);
}

test('a player is dropped, comes back with their state, and reports it', async ({ page, open, rejoin }) => {
  await open('/play');
  await join(page);
  await page.keyboard.press('Space');
  await expect(arrowsShot(page)).toHaveText('1');

  // A held direction makes the state differ across the drop, as it may in any healthy game.
  await page.keyboard.down('ArrowRight');
  await page.getByLabel('Lasts for').fill('500ms');
  await page.getByRole('button', { name: 'Drop me' }).click();
  await expect(page.getByText('Back after')).toBeVisible();
  await expect(arrowsShot(page)).toHaveText('1');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Report' }).click();
  await page.getByLabel('What went wrong?').fill('I was gone for a moment');
  await expectAccessible(page);
  const report = await sendReport(page, rejoin);
  expect(report).toMatchObject({
    kind: 'filed',
    player: 'mira',
    outcome: 'resumed',
    message: 'I was gone for a moment',
    findings: [],
    promises: { admitted: 'kept', restored: 'kept', delivered: 'kept', playing: 'kept' },
  });
  expect(report.timeline?.find(({ step }) => step === 'dropped')?.state).toMatchObject({ shots: 1 });
  expect(report.timeline?.find(({ step }) => step === 'attempted')?.token?.fingerprint).toMatch(
    /^[0-9a-f]{16}$/,
  );
});

test('a player who leaves during a drop leaves nothing to whoever joins next', async ({
  page,
  open,
  rejoin,
}) => {
  await open('/play');
  await join(page);
  await press(page, 'Report');
  await page.getByLabel('What went wrong?').fill('Half a thought');
  await press(page, 'Cancel');
  await page.getByLabel('Lasts for').fill('0');
  await press(page, 'Drop me');
  await expect(page.getByText('Give at least 1ms.')).toBeVisible();
  await page.getByLabel('Lasts for').fill('10m');
  await press(page, 'Drop me');
  await expect(page.getByText('Connection lost')).toBeVisible();
  await press(page, 'Leave');
  await expect.poll(() => statuses(rejoin)).toEqual(['gone']);

  await join(page, ' noor ');
  await press(page, 'Report');
  await press(page, 'Send report');
  await expect(page.getByText('Say what went wrong.')).toBeVisible();
  await page.getByLabel('What went wrong?').fill('The arrows are slow');
  const report = await sendReport(page, rejoin);
  expect(report).toMatchObject({ player: 'noor', message: 'The arrows are slow' });
  expect(report.timeline?.map(({ step }) => step)).not.toContain('dropped');

  await page.reload(); // which leaves too
  await expect.poll(() => statuses(rejoin)).toEqual(['gone', 'gone']);
  await join(page);
  await press(page, 'Report');
  await expect(page.getByLabel('What went wrong?')).toHaveValue('Half a thought');
});

test('a name changes hands only on purpose', async ({ page, open, colleague, rejoin }) => {
  await open('/play');
  await join(page);
  const other = await colleague('/play', 'tester');
  await other.getByLabel('Your name').fill('mira');
  await press(other, 'Join');
  await expect(other.getByText('Someone is playing as "mira" now')).toBeVisible();
  await page.keyboard.press('Space');
  await expect(arrowsShot(page)).toHaveText('1');

  await press(other, 'Take over');
  await expect(page.getByRole('alert')).toHaveText('You were removed from the match.');
  await expect(other.getByRole('img', { name: 'Arena with 1 player' })).toBeVisible();
  await press(page, 'Join again');
  await expect(page.getByRole('button', { name: 'Take over' })).toBeVisible();

  await other.getByLabel('Fault').selectOption('second_device');
  await press(other, 'Drop me');
  await expect(other.getByRole('alert')).toHaveText('Another device took over your place.');
  await press(other, 'Leave');
  await expect.poll(() => statuses(rejoin)).toEqual(['gone']);
});

test('a restart of Rejoin is told and filed as a restart', async ({ page, open, rejoin }) => {
  await open('/play');
  await join(page);
  await rejoin.restart();
  await expect(page.getByRole('alert')).toHaveText('The server restarted, and the match was lost.');
  await expect.poll(() => countReports(rejoin, 'kind:filed finding:server_failure')).toBe(1);
  expect(await countReports(rejoin, 'finding:token_rejected')).toBe(0);
  await expect.poll(() => countReports(rejoin, 'finding:server_failure')).toBe(2);
  expect(await rejoin.api('GET', '/issues')).toMatchObject({ items: [{ count: 1 }] });
  await press(page, 'Join again');
  await expect.poll(() => statuses(rejoin)).toEqual(['connected']);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test('a thumb on the pad steers until it is lifted', async ({ page, open }) => {
    const headings: string[] = [];
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => {
        const { type, dx, dy } = JSON.parse(String(payload)) as { type: string; dx: number; dy: number };
        if (type === 'input') headings.push(`${dx},${dy}`);
      }),
    );
    await open('/play');
    await join(page);
    const { x, y, width, height } = await page.getByRole('button', { name: 'Move' }).evaluate((pad) => {
      pad.scrollIntoView();
      return pad.getBoundingClientRect().toJSON() as DOMRect;
    });
    const screen = await page.context().newCDPSession(page); // Playwright itself can only tap
    await screen.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: x + 0.9 * width, y: y + height / 2 }],
    });
    await screen.send('Input.dispatchTouchEvent', {
      type: 'touchMove',
      touchPoints: [{ x: x - 5, y: y - 5 }],
    });
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect.poll(() => headings.slice(-3)).toEqual(['1,0', '-1,-1', '0,0']);
  });

  test('a player shoots by touch, and is told why they cannot come back', async ({ page, open, rejoin }) => {
    await rejoin.api('PATCH', '/sources/sim/policy', { grace_ms: 100 });
    await open('/play');
    await join(page);
    await page.getByRole('button', { name: 'Shoot' }).tap();
    await expect(arrowsShot(page)).toHaveText('1');
    await page.getByRole('button', { name: 'Shoot' }).dblclick();
    await expect(arrowsShot(page)).toHaveText('3');

    await rejoin.api('POST', '/sources/sim/faults', { player: 'mira', fault: 'cut', for_ms: 1000 });
    await expect(page.getByRole('alert')).toContainText('You were away too long');
    await page.getByRole('button', { name: 'Join again' }).tap();
    await expect(arrowsShot(page)).toHaveText('0');
  });
});
