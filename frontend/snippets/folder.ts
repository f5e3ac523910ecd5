import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test as base } from '../e2e/fixtures';

const shells = { 'Unix shell': ['sh', '-ec'], PowerShell: ['pwsh', '-NoProfile', '-Command'] } as const;
export type Shell = keyof typeof shells;
export const everyShell = Object.keys(shells) as Shell[];

/** A newcomer's empty folder. It is outside the checkout, so that none of the project's packages can help. */
class Folder {
  #started: ChildProcess[] = [];

  constructor(readonly path: string) {}

  async save(name: string, text: string) {
    await mkdir(dirname(join(this.path, name)), { recursive: true });
    await writeFile(join(this.path, name), text);
  }

  /** Starts commands and leaves them running. A server among them takes any free port. */
  start(commands: string, shell: Shell = 'Unix shell') {
    const [program, ...flags] = shells[shell];
    const env = { ...process.env, PORT: '0', REJOIN_DATA: join(this.path, 'data') };
    const child = spawn(program, [...flags, commands], { cwd: this.path, env, detached: true });
    this.#started.push(child);
    const running = { stdout: '', stderr: '', status: once(child, 'close').then(() => child.exitCode) };
    child.stdout.on('data', (text) => (running.stdout += String(text)));
    child.stderr.on('data', (text) => (running.stderr += String(text)));
    return running;
  }

  /** Runs commands that must succeed. */
  async run(commands: string, shell?: Shell) {
    const running = this.start(commands, shell);
    expect(await running.status, `${commands}\n${running.stdout}${running.stderr}`).toBe(0);
  }

  async remove() {
    for (const { pid, exitCode } of this.#started)
      if (pid && exitCode === null) process.kill(-pid, 'SIGKILL');
    await rm(this.path, { recursive: true, maxRetries: 3 });
  }
}

export const test = base.extend<{ folder: Folder }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this pattern
  folder: async ({}, use) => {
    const folder = new Folder(await mkdtemp(join(tmpdir(), 'rejoin-snippet-')));
    await use(folder);
    await folder.remove();
  },
});
