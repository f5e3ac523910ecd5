// A Socket.IO client at its defaults: it starts on HTTP polling, then upgrades.
// Usage: REJOIN_URL=URL node socketio/client.js [plays]
// With "plays" it keeps moving, and prints a line for each move that takes effect.
import { io } from 'socket.io-client';

const socket = io(process.env.REJOIN_URL);
socket.on('connect', () => console.log(socket.recovered ? 'resumed' : 'joined', socket.id));
socket.on('disconnect', (reason) => console.log('dropped', reason));

if (process.argv.includes('plays')) {
  let [seq, count] = [0, 0];
  socket.on('tick', (tick) => {
    if (count && tick <= seq) console.log('got tick', tick, 'again');
    [seq, count] = [Math.max(seq, tick), count + 1];
  });
  socket.on('connect', () => socket.recovered || (count = 0));
  const moved = () => count && console.log('REJOIN playing', JSON.stringify({ slot: socket.id, seq, count }));
  setInterval(() => socket.connected && socket.emit('move', moved), 250);
}
