// A Socket.IO client at its defaults: it starts on HTTP polling, then upgrades.
// Usage: REJOIN_URL=URL node socketio/client.js
import { io } from 'socket.io-client';

const socket = io(process.env.REJOIN_URL);
socket.on('connect', () => console.log(socket.recovered ? 'resumed' : 'joined', socket.id));
socket.on('disconnect', (reason) => console.log('dropped', reason));
