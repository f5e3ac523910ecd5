// Runs the scripts that sim/bot runs. Its scripts_test.go describes them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Action, Client, type Message, type Move, type State } from './rules';

interface Step {
  at: number;
  do: 'advance' | 'receive' | 'closed' | 'online' | 'move' | 'leave';
  socket: number;
  message: Message;
  input: Move;
  times?: number;
  actions?: Action[];
  due?: number;
  stopped?: string;
  state?: State;
}

interface Script {
  about: string;
  after?: string;
  jitter?: 'most';
  steps: Step[];
}

const folder = join(import.meta.dirname, '../../../../sim/bot/testdata');

function read(file: string): Script {
  const script = JSON.parse(readFileSync(join(folder, file), 'utf8')) as Script;
  const earlier = script.after ? read(`${script.after}.json`).steps : [];
  return { ...script, steps: [...earlier, ...script.steps] };
}

function call(client: Client, step: Step): Action[] {
  const calls = {
    advance: () => client.advance(step.at),
    receive: () => client.receive(step.at, step.socket, step.message),
    closed: () => client.closed(step.at, step.socket),
    online: () => client.online(step.at),
    move: () => client.move(step.input),
    leave: () => client.leave(),
  };
  return calls[step.do]();
}

test.each(readdirSync(folder))('%s', (file) => {
  const { about, jitter, steps } = read(file);
  const client = new Client(0, 'ana', 7, () => (jitter === 'most' ? 1 - 1e-9 : 0));
  for (const step of steps) {
    const { actions = [], due, stopped, state } = step;
    const done = Array.from({ length: step.times ?? 1 }, () => call(client, step)).at(-1);
    const where = `${step.do} at ${step.at} ms. ${about}`;
    expect(done, where).toEqual(actions);
    expect([client.due, client.verdict], where).toEqual([due, stopped]);
    if (state) expect(client.state, where).toEqual(state);
  }
});
