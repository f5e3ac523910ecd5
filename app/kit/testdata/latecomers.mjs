// Colyseus players who all drop at once. Each line of input lists how many seconds each stays away; the
// answer is the report that the client of each refused player would file.
import { argv, stdin } from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';

const client = new Client(argv[2]);
const witness = await client.joinOrCreate('arena');

async function join() {
  const room = await client.joinById(witness.roomId);
  room.reconnection.enabled = false;
  await new Promise((synced) => room.onStateChange.once(synced));
  return room;
}

async function dropAndReturn(room, seconds) {
  const { sessionId, reconnectionToken } = room;
  await room.leave(false);
  const at = Date.now();
  await setTimeout(seconds * 1000);
  const refusal = {
    player: sessionId,
    at,
    outcome: 'refused',
    reason: 'grace_expired',
    gap_ms: Date.now() - at,
  };
  return client.reconnect(reconnectionToken).then(
    () => [],
    () => [refusal],
  );
}

for await (const line of createInterface(stdin)) {
  const gaps = line.split(' ').map(Number);
  const rooms = await Promise.all(gaps.map(join));
  const refusals = await Promise.all(rooms.map((room, i) => dropAndReturn(room, gaps[i])));
  console.log(JSON.stringify(refusals.flat()));
}
