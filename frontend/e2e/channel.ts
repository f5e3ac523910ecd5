import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A webhook's receiver, which answers with one status and keeps what it is sent. */
export async function openChannel(status = 200) {
  const received: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => response.writeHead(status).end(String(received.push(body))));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`;
  return { url, received: () => received.join(), close: () => server.close().closeAllConnections() };
}
