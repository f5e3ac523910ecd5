import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';

export const binary = resolve(process.env.REJOIN_BIN ?? '../build/bin/rejoin');

/** A real `rejoin serve` on a data folder of its own. */
export class Rejoin {
  origin = '';
  /** An admin's key, from the sign-in link. */
  key = '';
  #process: ChildProcess | undefined;

  constructor(
    readonly data: string,
    readonly args: string[],
  ) {}

  get signInLink(): string {
    return `${this.origin}/#key=${this.key}`;
  }

  /** Starts it: on a free port the first time, and on that same port after a stop. */
  async start(): Promise<void> {
    const listen = this.origin ? new URL(this.origin).host : '127.0.0.1:0';
    const args = ['serve', '--listen', listen, '--data', this.data, ...this.args];
    const child = spawn(binary, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    this.#process = child;
    await once(child, 'spawn');
    for await (const line of createInterface(child.stdout)) {
      const [, origin, key] = /(http:\/\/\S+)\/#key=(\S+)/.exec(line) ?? [];
      if (!origin || !key) continue;
      Object.assign(this, { origin, key });
      child.stdout.resume();
      return;
    }
    throw new Error('rejoin serve ended without printing a sign-in link');
  }

  async stop(): Promise<void> {
    if (this.#process?.kill()) await once(this.#process, 'exit');
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Runs another command on the same data and gives what it printed. */
  run(...args: string[]): string {
    return execFileSync(binary, [...args, '--data', this.data], { encoding: 'utf8' }).trim();
  }

  /** Calls a route under /api/v1 as the admin, and throws unless it succeeds. */
  async api<Answer = unknown>(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await fetch(`${this.origin}/api/v1${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.key}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return (text ? JSON.parse(text) : undefined) as Answer;
  }
}
