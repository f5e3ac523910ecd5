// A Centrifuge client at its defaults, which signs its own JWT.
// Usage: REJOIN_URL=URL node centrifuge/client.js [protobuf] [server-side]
// A line of input, "leave" or "kick", ends its session that way.
import { createHmac } from 'node:crypto';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';

const { REJOIN_URL: url, REJOIN_PLAYER: player = 'ana', REJOIN_MATCH: match = 'm1' } = process.env;
const protobuf = process.argv.includes('protobuf');
const { Centrifuge } = await import(protobuf ? 'centrifuge/build/protobuf' : 'centrifuge');

const encode = (value) => (protobuf ? Buffer.from(JSON.stringify(value)) : value);
const decode = (data) => (protobuf ? JSON.parse(Buffer.from(data)) : data);

const unsigned = [{ alg: 'HS256' }, { sub: player, match }]
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.');
const token = `${unsigned}.${createHmac('sha256', 'test').update(unsigned).digest('base64url')}`;

const client = new Centrifuge(url.replace(/^http/, 'ws'), { token, websocket: WebSocket });
const channel = process.argv.includes('server-side') ? client : client.newSubscription(match);

// The first tick that arrives counts for all those before the player joined.
let [seq, count] = [0, 0];
channel.on('publication', ({ data }) => {
  const { tick } = decode(data);
  [seq, count] = [Math.max(seq, tick), count ? count + 1 : tick];
});
channel.on('subscribed', ({ recovered }) => console.log(recovered ? 'recovered' : 'subscribed'));
client.on('connecting', ({ code }) => code !== 0 && console.log('REJOIN detected'));
client.on('disconnected', ({ reason }) => {
  console.log('closed', reason);
  setTimeout(() => process.exit(), 200); // lets the close frame out
});
if (channel !== client) channel.subscribe();
client.connect();

setInterval(async () => {
  if (client.state !== 'connected') return;
  const reply = await client.rpc('move', encode({})).catch(() => undefined);
  if (reply && count) console.log('REJOIN playing', JSON.stringify({ ...decode(reply.data), seq, count }));
}, 200);
for await (const line of createInterface({ input: process.stdin })) {
  if (line === 'leave') client.disconnect();
  if (line === 'kick') await client.rpc('kick', encode({})).catch(() => undefined);
}
