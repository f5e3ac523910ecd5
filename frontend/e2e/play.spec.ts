import type { Page } from '@playwright/test';
import type { components } from '../src/api/schema';
import { expect, expectAccessible, test } from './fixtures';

const arrowsShot = (page: Page) => page.locator('dt:text-is("Arrows") + dd');

async function join(page: Page) {
  await page.getByLabel('Your name').fill('mira');
  await page.getByRole('button', { name: 'Join' }).click();
  await expect(page.getByRole('img', { name: 'Arena with 1 player' })).toBeVisible();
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
  const answered = page.waitForResponse('**/api/v1/reports');
  await page.getByRole('button', { name: 'Send report' }).click();
  const { id } = (await (await answered).json()) as { id: string };

  const report = await rejoin.api<components['schemas']['Report']>('GET', `/reports/${id}`);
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

    await rejoin.api('POST', '/sources/sim/faults', { player: 'mira', fault: 'cut', for_ms: 1000 });
    await expect(page.getByRole('alert')).toContainText('You were away too long');
    await page.getByRole('button', { name: 'Join again' }).tap();
    await expect(arrowsShot(page)).toHaveText('0');
  });
});
