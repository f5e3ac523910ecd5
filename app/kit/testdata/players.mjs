// Two Colyseus players. For each line of input one drops, and comes back when the other has seen it happen.
import { argv, stdin } from 'node:process';
import { createInterface } from 'node:readline';
import { Client } from '@colyseus/sdk';

const client = new Client(argv[2]);
const witness = await client.joinOrCreate('arena');
const until = async (met) => {
  while (!met()) await new Promise((changed) => witness.onStateChange.once(changed));
};

for await (const command of createInterface(stdin)) {
  const room = await client.joinById(witness.roomId);
  const { sessionId, reconnectionToken } = room;
  const score = () => witness.state.scores?.get(sessionId);
  await until(() => score() > 0);
  room.reconnection.enabled = false;
  if (command.includes('cheat')) room.send('collect', 100);
  else if (!command.endsWith('open socket')) await room.leave(false);

  const atDrop = score();
  await until(() => (command.endsWith('release') ? score() === undefined : score() > atDrop + 2));
  console.log(
    await client.reconnect(reconnectionToken).then(
      (back) => {
        back.send('collect', 1);
        return 'resumed';
      },
      () => 'refused',
    ),
  );
}
