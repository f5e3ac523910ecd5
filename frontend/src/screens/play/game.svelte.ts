import type { Recorder } from '../../../../app/kit/recorder';
import { Link } from './link';
import type { ClientMessage, Grant, Input, ServerMessage, State, View, Welcome } from './wire';
import { updated } from './wire';

const firstBackoffMs = 100;
const longestBackoffMs = 5000;
const patienceMs = 10 * 60_000;
const joinAttempts = 3;
const mostUnapplied = 100;

export type Phase =
  | { name: 'joining' }
  | { name: 'playing'; awayMs?: number }
  | { name: 'reconnecting'; since: number }
  | { name: 'stopped'; reason: string };

/** A person's client for the simulated match. It follows the same rules as sim/bot. */
export class Game {
  phase = $state.raw<Phase>({ name: 'joining' });
  welcome = $state.raw<Welcome>();
  view = $state.raw<View>();
  state = $state.raw<State>();

  #path: string;
  #link: Link | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #retryAt = 0;
  #attempts = 0;
  #dialedAt = 0;
  #token = '';
  #tick: number | undefined;
  #seq = 0;
  #confirmed = 0; // the last input that this session has seen applied
  #onlineAt = 0;
  #unapplied: (ClientMessage & { seq: number })[] = [];
  #heading: Input = { dx: 0, dy: 0 };

  constructor(
    readonly player: string,
    readonly recorder: Recorder,
    /** The match to ask for; empty for any. */
    match: string,
  ) {
    this.#path = `/api/v1/sources/sim/play?platform=web&player=${encodeURIComponent(player)}&match=${encodeURIComponent(match)}`;
    this.#dial();
  }

  /** The direction holds until the next call. */
  steer(dx: number, dy: number) {
    if (dx === this.#heading.dx && dy === this.#heading.dy) return;
    this.#heading = { dx, dy };
    this.#input(this.#heading);
  }

  shoot() {
    this.#input({ ...this.#heading, shoot: true });
  }

  /** Says when the network will be back, as a device would, so that no backoff outlasts the outage. */
  expectOnline(at: number) {
    this.#onlineAt = at;
    if (this.#retryAt > Date.now()) this.#retryBy(this.#retryAt);
  }

  leave() {
    this.#link?.send({ type: 'leave' });
    this.#stop('left');
  }

  #input(input: Input) {
    if (this.phase.name !== 'playing') return;
    const message = { type: 'input', seq: ++this.#seq, ...input } as const;
    this.#unapplied = [...this.#unapplied, message].slice(-mostUnapplied);
    this.#link?.send(message);
    this.recorder.acted();
  }

  #dial() {
    this.#dialedAt = Date.now();
    this.#link = new Link(
      this.#path,
      this.#token ? { type: 'resume', token: this.#token } : { type: 'join' },
      {
        receive: (message) => this.#receive(message),
        lost: () => this.#lost(),
      },
    );
  }

  #lost() {
    if (this.phase.name === 'playing') {
      const [session, at] = [this.welcome?.session, this.#link?.heardAt ?? Date.now()];
      this.recorder.record('dropped', { at, session, tick: this.#tick, state: this.state });
      this.recorder.record('detected', { session });
      this.phase = { name: 'reconnecting', since: at };
      [this.#attempts, this.#dialedAt] = [0, Date.now()];
    }
    const hopeless =
      this.phase.name === 'reconnecting'
        ? Date.now() - this.phase.since > patienceMs
        : this.#attempts >= joinAttempts;
    if (hopeless) {
      if (this.#token) this.recorder.record('gave_up');
      this.#stop('gave_up');
      return;
    }
    // The backoff counts from the start of the last attempt, so in a blackhole one is always pending.
    const backoff =
      Math.min(firstBackoffMs * 2 ** this.#attempts++, longestBackoffMs) * (0.25 + 0.75 * Math.random());
    this.#retryBy(this.#dialedAt + backoff);
  }

  #retryBy(at: number) {
    this.#retryAt = this.#onlineAt > this.#dialedAt ? Math.min(at, this.#onlineAt) : at;
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#dial(), this.#retryAt - Date.now());
  }

  #stop(reason: string) {
    clearTimeout(this.#retry);
    this.#retryAt = 0;
    this.#link?.close();
    this.phase = { name: 'stopped', reason };
  }

  #receive(message: ServerMessage) {
    // Only an answer proves that a resume reached the server.
    if (this.#token && (message.type === 'welcome' || message.type === 'refused')) {
      const session = message.type === 'welcome' ? message.session : undefined;
      this.recorder.record('attempted', { session, token: this.#token });
    }
    switch (message.type) {
      case 'welcome':
        this.#welcomed(message);
        break;
      case 'token':
        this.recorder.record('token_issued', { session: this.welcome?.session, token: this.#keep(message) });
        break;
      case 'frame':
        this.#see(message.view);
        break;
      case 'update':
        if (this.view) this.#see(updated(this.view, message.view));
        break;
      case 'refused':
        this.#refused(message.reason);
        break;
      case 'bye':
        this.recorder.record('closed', { session: this.welcome?.session, reason: message.reason });
        this.#stop(message.reason);
    }
  }

  #refused(reason: string) {
    if (this.#token) this.recorder.record('refused', { reason });
    if (reason === 'already_connected') {
      this.#link?.close();
      this.#lost();
    } else {
      this.#stop(reason);
    }
  }

  #welcomed(welcome: Welcome) {
    const { session, match, slot, tick = 0, state, live_state, grace_ms, lifetime_ms, seq = 0 } = welcome;
    this.recorder.identify({
      player: this.player,
      match,
      policy: { grace_ms, token_lifetime_ms: lifetime_ms },
    });
    const token = this.#keep(welcome);
    if (welcome.resumed) {
      this.recorder.record('accepted', { session, slot, token });
      this.recorder.record('restored', { session, tick, state, live_state });
      this.recorder.record('synced', { session });
    } else {
      this.recorder.record('joined', { session, slot, token });
      [this.#seq, this.#unapplied] = [0, []];
    }
    this.#confirmed = seq;

    const awayMs = this.phase.name === 'reconnecting' ? Date.now() - this.phase.since : undefined;
    [this.phase, this.welcome, this.state, this.#tick] = [{ name: 'playing', awayMs }, welcome, state, tick];
    this.#applied(seq);
    for (const input of this.#unapplied) this.#link?.send(input);
    // The server let go of the held direction at the drop.
    this.#input(this.#heading);
  }

  /** Takes a token and acknowledges it. Its expiry is noted for reports; only the server judges it. */
  #keep({ token, serial, lifetime_ms }: Grant) {
    this.#token = token;
    this.#link?.send({ type: 'ack', serial });
    return { value: token, issued_at: Date.now(), expires_at: Date.now() + lifetime_ms };
  }

  #see(view: View) {
    this.view = view;
    const own = view.players.find(({ id, ghost }) => id === this.player && !ghost);
    if (!own) return;
    const { x, y, health, score, shots, inventory } = own;
    [this.state, this.#tick] = [{ x, y, health, score, shots, inventory }, view.tick];
    this.#applied(own.seq);
    if (own.seq > this.#confirmed) {
      const { session, slot } = this.welcome ?? {};
      const count = own.seq + (own.surplus ?? 0);
      this.recorder.record('playing', { session, slot, seq: own.seq, count, by: 'server' });
      this.#confirmed = own.seq;
    }
  }

  #applied(seq: number) {
    this.#seq = Math.max(this.#seq, seq);
    this.#unapplied = this.#unapplied.filter((input) => input.seq > seq);
  }
}
