// The Socket.IO server that build/compare measures.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { obey } from '../commands.js';

const http = createServer();
const io = new Server(http, {
  connectionStateRecovery: { maxDisconnectionDuration: 300_000 },
  transports: ['websocket'],
  pingInterval: 300_000,
});

io.on('connection', (socket) => {
  if (!socket.recovered) socket.join(socket.handshake.auth.room);
});

await once(http.listen(0, '127.0.0.1'), 'listening');
await obey(http, (room, event) => io.to(`r${room}`).emit('e', event));
