import type { Recorder } from '../../../../app/kit/recorder';
import { Link } from './link';
import { Recording } from './recording';
import { type Action, Client, type Message, type Move, type State } from './rules';
import type { View } from './updates';

export type Phase =
  | { name: 'joining' }
  | { name: 'playing'; awayMs?: number }
  | { name: 'reconnecting'; since: number }
  | { name: 'stopped'; reason: string };

/** Runs a person's client on real sockets and timers, and holds what the screen shows of it. */
export class Game {
  phase = $state.raw<Phase>({ name: 'joining' });
  welcome = $state.raw<Message>();
  view = $state.raw<View>();
  state = $state.raw<State>();

  readonly #path: string;
  readonly #client: Client;
  readonly #recording: Recording;
  #link: Link | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #onlineTimer: ReturnType<typeof setTimeout> | undefined;
  #heading: Move = { dx: 0, dy: 0 };
  #sentHeading: Move | undefined; // in this session

  constructor(
    readonly player: string,
    readonly recorder: Recorder,
    /** The match to ask for; empty for any. */
    match: string,
  ) {
    this.#path = `/api/v1/sources/sim/play?platform=web&player=${encodeURIComponent(player)}&match=${encodeURIComponent(match)}`;
    this.#client = new Client(Date.now(), player, Math.floor(Math.random() * 2 ** 32), Math.random);
    this.#recording = new Recording(recorder, player);
    this.#perform(this.#client.advance(Date.now()));
  }

  /** The direction holds until the next call. */
  steer(dx: number, dy: number) {
    if (dx !== this.#heading.dx || dy !== this.#heading.dy) this.#heading = { dx, dy };
    this.#sendHeading();
  }

  shoot() {
    this.#perform(this.#client.move({ ...this.#heading, shoot: true }));
  }

  /** Says when the network will be back, as a device would, so that no backoff outlasts the outage. */
  expectOnline(afterMs: number) {
    clearTimeout(this.#onlineTimer);
    this.#onlineTimer = setTimeout(() => this.#perform(this.#client.online(Date.now())), afterMs);
  }

  leave() {
    clearTimeout(this.#onlineTimer);
    this.#perform(this.#client.leave());
  }

  #receive(socket: number, message: Message) {
    const actions = this.#client.receive(Date.now(), socket, message);
    this.#recording.received(message);
    if (message.type === 'welcome') [this.welcome, this.#sentHeading] = [message, undefined];
    this.view = message.view ?? this.view;
    this.#perform(actions);
    this.#sendHeading();
  }

  /** Sends the held direction unless the server has it. The server lets go of it at a drop. */
  #sendHeading() {
    if (this.#sentHeading === this.#heading) return;
    const actions = this.#client.move(this.#heading);
    if (actions.length > 0) this.#sentHeading = this.#heading;
    this.#perform(actions);
  }

  /** Does what the rules said, shows where they now stand, and sets their timer. */
  #perform(actions: Action[]) {
    for (const action of actions) {
      if (action.verb === 'close') this.#link?.close();
      else if (action.verb === 'dial') this.#dial(action.socket, action.message);
      else this.#send(action.message);
    }
    this.#show();
    clearTimeout(this.#timer);
    const { due } = this.#client;
    if (due === undefined) return;
    this.#timer = setTimeout(() => this.#perform(this.#client.advance(Date.now())), due - Date.now());
  }

  #dial(socket: number, greeting: Message) {
    this.#link = new Link(this.#path, greeting, {
      receive: (message) => this.#receive(socket, message),
      closed: () => this.#perform(this.#client.closed(Date.now(), socket)),
    });
  }

  #send(message: Message) {
    this.#link?.send(message);
    this.#recording.sent(message);
  }

  #show() {
    const { phase, verdict, heardAt, state } = this.#client;
    const shown = this.phase;
    this.state = state;
    if (shown.name === 'stopped') return;
    if (verdict) {
      if (verdict === 'gave_up') this.#recording.gaveUp();
      this.phase = { name: 'stopped', reason: verdict };
    } else if (phase === 'playing' && shown.name !== 'playing') {
      const awayMs = shown.name === 'reconnecting' ? Date.now() - shown.since : undefined;
      this.phase = { name: 'playing', awayMs };
    } else if (phase !== 'playing' && shown.name === 'playing') {
      this.#recording.dropped(heardAt, state);
      this.phase = { name: 'reconnecting', since: heardAt };
    }
  }
}
