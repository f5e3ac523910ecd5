// Colyseus players who all drop at once. Each line of input gives their connection/platform, then how many
// milliseconds each stays away. The answer has the report that the client of each refused player would file,
// and the most by which a busy machine made anyone late.
import { argv, stdin } from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';

const client = new Client(argv[2]);
const witness = await client.joinOrCreate('arena');

async function join(attributes) {
  const [connection, platform] = attributes.split('/');
  const room = await client.joinById(witness.roomId, { connection, platform });
  room.reconnection.enabled = false;
  await new Promise((synced) => room.onStateChange.once(synced));
  return room;
}

async function dropAndReturn(room, gap) {
  const { sessionId, reconnectionToken } = room;
  const at = Date.now();
  await room.leave(false);
  await setTimeout(gap);
  const refusal = {
    player: sessionId,
    at,
    outcome: 'refused',
    reason: 'grace_expired',
    gap_ms: Date.now() - at,
  };
  const refusals = await client.reconnect(reconnectionToken).then(
    () => [],
    () => [refusal],
  );
  return { refusals, delay: Date.now() - at - gap };
}

for await (const line of createInterface(stdin)) {
  const [connection, ...gaps] = line.split(' ');
  const rooms = await Promise.all(gaps.map(() => join(connection)));
  const returns = await Promise.all(rooms.map((room, i) => dropAndReturn(room, Number(gaps[i]))));
  const refusals = returns.flatMap(({ refusals }) => refusals);
  console.log(
    JSON.stringify({
      refusals,
      delay: Math.max(...returns.map(({ delay }) => delay)),
    }),
  );
}
