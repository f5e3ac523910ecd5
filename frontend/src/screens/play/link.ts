import { openSocket } from '../../api/client';
import { type ClientMessage, pingsPerTimeout, type ServerMessage } from './wire';

const attemptTimeoutMs = 5000;

interface Listener {
  receive: (message: ServerMessage) => void;
  /** The socket closed or fell silent. It is not called after close(). */
  lost: () => void;
}

/** One socket to the simulated server, with its heartbeat. */
export class Link {
  /** When the server was last heard, in Unix milliseconds. */
  heardAt = Date.now();

  #socket: WebSocket;
  #silence: ReturnType<typeof setTimeout>;
  #pings: ReturnType<typeof setInterval> | undefined;
  #timeoutMs = attemptTimeoutMs;

  constructor(path: string, greeting: ClientMessage, listener: Listener) {
    const lose = () => {
      this.close();
      listener.lost();
    };
    this.#silence = setTimeout(lose, this.#timeoutMs);
    this.#socket = openSocket(path);
    this.#socket.onopen = () => this.send(greeting);
    this.#socket.onclose = lose;
    this.#socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as ServerMessage;
      if (message.type === 'welcome') this.#keepAlive(message.timeout_ms);
      this.heardAt = Date.now();
      clearTimeout(this.#silence);
      this.#silence = setTimeout(lose, this.#timeoutMs);
      listener.receive(message);
    };
  }

  send(message: ClientMessage) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Nothing from this socket counts afterwards, so its late close is never taken for a new drop. */
  close() {
    clearTimeout(this.#silence);
    clearInterval(this.#pings);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #keepAlive(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#pings = setInterval(() => this.send({ type: 'ping' }), timeoutMs / pingsPerTimeout);
  }
}
