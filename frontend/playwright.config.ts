import { defineConfig } from '@playwright/test';
import { execSync } from 'node:child_process';

export default defineConfig({
  testDir: 'e2e',
  forbidOnly: true,
  workers: 1,
  reporter: 'list',
  // Deadlines are far off so that a busy machine only makes the tests slower.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1280, height: 800 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim() },
  },
});
