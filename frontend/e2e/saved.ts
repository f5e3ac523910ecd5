import { expect, type Locator } from '@playwright/test';
import { text } from 'node:stream/consumers';

/** Clicks a button and gives the file that it downloads. */
export async function downloadedBy(button: Locator): Promise<{ name: string; text: string }> {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return { name: download.suggestedFilename(), text: await text(await download.createReadStream()) };
}

/** Clicks a copy button and gives what it put on the clipboard. */
export async function copiedBy(button: Locator): Promise<string> {
  const page = button.page();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await button.click();
  let copied = '';
  await expect
    .poll(async () => (copied = await page.evaluate(() => navigator.clipboard.readText())))
    .not.toBe('');
  return copied;
}
