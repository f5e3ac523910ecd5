// A game server that does what each line of input says.
import { env, stdin } from 'node:process';
import { createInterface } from 'node:readline';
import { Reporter } from './reporter.mjs';

const rejoin = new Reporter({
  url: env.REJOIN_CONSOLE,
  key: env.REJOIN_KEY,
  source: 'eu',
  name: 'game-1',
  maxQueueBytes: 20_000,
});
const token = 'hunter22';

const commands = {
  terms: () => `${rejoin.terms().grace_ms} ${rejoin.terms({ connection: 'cellular' }).grace_ms}`,
  drop(player) {
    const record = (step, session, details) =>
      rejoin.record(step, { player, match: 'm', session, ...details });
    const state = { score: 3, speed: [NaN, -Infinity], token };
    record('joined', 's1', { token, attributes: { ping_ms: 18.5, region: 'São Paulo' } });
    record('held', 's1', { reason: 'timeout', token, state });
    record('changed', undefined, { patch: [{ op: 'replace', path: '/score', value: 4 }] });
    record('no_such_step');
    record('accepted', 's2', { active: ['s2'] });
    record('restored', 's2', { token, state, tick: 7 });
    return 'dropped';
  },
  play(player) {
    const record = (step, session, details) =>
      rejoin.record(step, { player, match: 'm', session, slot: 'red', ...details });
    record('joined', 's1');
    for (let n = 1; n <= 1000; n++) record('playing', 's1', { seq: n, count: n });
    record('held', 's1', { reason: 'timeout', grace_ms: rejoin.terms().grace_ms });
    record('accepted', 's2');
    record('playing', 's2', { seq: 1003, count: 1001 });
    return `discarded ${rejoin.discarded}`;
  },
  flood() {
    for (let i = 0; i < 1000; i++) rejoin.record('joined', { player: `p${i}`, session: 's' });
    return rejoin.discarded > 0 ? 'discarded' : 'kept';
  },
};

for await (const line of createInterface(stdin)) {
  const [command, argument] = line.split(' ');
  console.log(commands[command](argument));
}
await rejoin.close();
