import { openSocket, parse } from '../../api/client';
import type { Message } from './rules';
import { updated, type View } from './updates';

interface Listener {
  /** An update comes as a whole frame. */
  receive: (message: Message) => void;
  closed: () => void;
}

/** One socket to the simulated server. */
export class Link {
  #socket: WebSocket;
  #view: View | undefined;

  constructor(path: string, greeting: Message, listener: Listener) {
    this.#socket = openSocket(path);
    this.#socket.onopen = () => this.send(greeting);
    this.#socket.onclose = listener.closed;
    this.#socket.onmessage = ({ data }: MessageEvent<string>) => listener.receive(this.#decode(data));
  }

  send(message: Message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** The listener hears nothing afterwards. */
  close() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #decode(text: string): Message {
    const message = parse(text) as Message;
    if (!message.view) return message;
    this.#view = message.type === 'update' && this.#view ? updated(this.#view, message.view) : message.view;
    return { type: 'frame', view: this.#view };
  }
}
