// Pastes each snippet of Connect into an empty folder, with a fresh install, and waits for its light.
import type { Page } from '@playwright/test';
import ts from 'typescript';
import { expect } from '../e2e/fixtures';
import { copiedBy, downloadedBy } from '../e2e/saved';
import { everyShell, type Shell, test as base } from './folder';

interface Snippet {
  code: string;
  /** The commands that the screen names in its instructions. */
  commands: string;
  files: Record<string, string>;
}

const test = base.extend<{ take: (way: string, language: string, shell?: Shell) => Promise<Snippet> }>({
  take: async ({ page, open, folder }, use) => {
    await use(async (way, language, shell) => {
      await open(`/connect?way=${way}`);
      await page.getByRole('button', { name: 'Make the source' }).click();
      await page.getByRole('button', { name: 'Make the key' }).click();
      await expect(page.getByText('Shown only now')).toBeVisible();
      await page.getByRole('radio', { name: language }).check();
      if (shell) await page.getByRole('radio', { name: shell }).check();
      const snippet = await readSnippet(page);
      for (const [name, text] of Object.entries(snippet.files)) await folder.save(name, text);
      return snippet;
    });
    await expect(page.getByRole('tabpanel').getByRole('status')).toContainText('Connected');
  },
});

async function readSnippet(page: Page): Promise<Snippet> {
  const files: Snippet['files'] = {};
  for (const button of await page.getByRole('button', { name: /^Download/ }).all()) {
    const { name, text } = await downloadedBy(button);
    files[name] = text;
  }
  const named = page.locator('p code').filter({ hasText: /^(npm|node|go|dotnet) / });
  return {
    code: await copiedBy(page.getByRole('button', { name: 'Copy snippet' })),
    commands: (await named.allTextContents()).join('\n'),
    files,
  };
}

for (const shell of everyShell) {
  for (const way of ['events', 'report']) {
    test(`${way} over HTTP, ${shell}`, async ({ take, folder }) => {
      await folder.run((await take(way, 'HTTP', shell)).code, shell);
    });
  }

  test(`a log, ${shell}`, async ({ take, folder }) => {
    await folder.save('server.log', 'REJOIN joined {"player":"ana","session":"s1"}\n');
    folder.start((await take('events', 'A log', shell)).code, shell);
  });

  test(`the Colyseus room, ${shell}`, async ({ take, folder }) => {
    const room = folder.start((await take('events', 'Colyseus', shell)).code, shell);
    const address = () => /^http:\S+/m.exec(room.stdout)?.[0];
    await expect.poll(() => address() ?? room.stderr, { timeout: 300_000 }).toMatch(/^http:/);
    await folder.save(
      'client/join.mjs',
      `import { Client } from '@colyseus/sdk';
      const room = await new Client('${address() ?? ''}').joinOrCreate('arena');
      await room.leave();`,
    );
    await folder.run('npm install --prefix client @colyseus/sdk@0.18.4 && node client/join.mjs');
  });
}

for (const way of ['events', 'sentry']) {
  test(`${way} from Node`, async ({ take, folder }) => {
    const { code, commands } = await take(way, 'Node');
    await folder.save('try.mjs', code);
    await folder.run(commands);
  });
}

for (const way of ['events', 'report']) {
  test(`${way} from C#, built by the .NET SDK with no warning`, async ({ take, folder }) => {
    const { code } = await take(way, 'Unity and C#');
    await folder.run('dotnet new console --name Game --output .');
    await folder.save('Program.cs', code);
    await folder.run('dotnet run --property TreatWarningsAsErrors=true');
  });
}

test('events from Go', async ({ take, folder }) => {
  const { code, commands } = await take('events', 'Go');
  await folder.save('main.go', code);
  await folder.run(`mkdir reporter && mv reporter.go reporter\n${commands}`);
});

test('a report from a web game', async ({ take, context, rejoin }) => {
  const { code, files } = await take('report', 'Web');
  const game = await context.newPage();
  const modules = { main: code, recorder: files['recorder.ts'] ?? '' };
  for (const [name, source] of Object.entries(modules)) {
    const body = ts.transpile(source, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 });
    await game.route(`**/game/${name}`, (route) => route.fulfill({ body, contentType: 'text/javascript' }));
  }
  const body = '<script type="module" src="main"></script>';
  await game.route('**/game/', (route) => route.fulfill({ body, contentType: 'text/html' }));
  await game.goto(`${rejoin.origin}/game/`);
});
