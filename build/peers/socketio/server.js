// A Socket.IO server with connection state recovery, as its manual shows.
// Usage: node socketio/server.js GRACE_MS [PING_MS]. Listens on PORT, and prints its address.
// PING_MS sets the ping interval and timeout, which are 25 s and 20 s by default.
import { createServer } from 'node:http';
import { Server } from 'socket.io';

const [grace, ping] = process.argv.slice(2).map(Number);

const http = createServer();
const io = new Server(http, {
  connectionStateRecovery: { maxDisconnectionDuration: grace },
  ...(ping && { pingInterval: ping, pingTimeout: ping }),
});

// A client can recover only once it has received an event.
let tick = 0;
setInterval(() => io.emit('tick', tick++), 250);

io.on('connection', (socket) => {
  socket.on('move', (done) => done());
  socket.on('disconnect', (reason) => console.error('lost', socket.id, reason));
});

const port = Number(process.env.PORT ?? 0);
http.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}`));
