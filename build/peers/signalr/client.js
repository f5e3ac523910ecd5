// A SignalR client with stateful and automatic reconnect, both at their defaults.
// Usage: REJOIN_URL=URL node signalr/client.js [WebSockets|ServerSentEvents|LongPolling] [messagepack]
// A line of input, "leave" or "kick", ends its session that way.
import { createInterface } from 'node:readline';
import { HttpTransportType, HubConnectionBuilder, LogLevel } from '@microsoft/signalr';
import { MessagePackHubProtocol } from '@microsoft/signalr-protocol-msgpack';

const { REJOIN_URL: url, REJOIN_PLAYER: player = 'ana', REJOIN_MATCH: match = 'm1' } = process.env;
const [transport = 'WebSockets', encoding] = process.argv.slice(2);

const hub = new URL(`/game?${new URLSearchParams({ player, match })}`, url.replace(/^ws/, 'http'));
const builder = new HubConnectionBuilder()
  .withUrl(hub.href, HttpTransportType[transport])
  .withStatefulReconnect()
  .withAutomaticReconnect()
  .configureLogging(LogLevel.None);
if (encoding === 'messagepack') {
  builder.withHubProtocol(Object.assign(new MessagePackHubProtocol(), { name: 'blazorpack' }));
}
const connection = builder.build();

connection.on('moved', (slot) => console.log('REJOIN playing', JSON.stringify({ slot })));
connection.onreconnecting(() => console.log('REJOIN detected'));
connection.onclose((error) => {
  console.log('closed', error?.message ?? '');
  process.exit();
});
await connection.start();

// A move that cannot be sent is dropped, as a game would drop it.
setInterval(() => connection.send('Move').catch(() => {}), 200);
for await (const line of createInterface({ input: process.stdin })) {
  if (line === 'leave') await connection.stop();
  if (line === 'kick') await connection.send('Kick');
}
