// A client's rules: when to give a link up, how to retry, and what to make of each answer.
// sim/bot has the same Client in Go, with the reasons for each rule. Both must pass the scripts
// in sim/bot/testdata, so a rule changes in all three places or in none.
import type { Schemas } from '../../api/client';

/** A field that is zero, false or empty is left out. */
export type Message = Schemas['WireMessage'];
export type Move = Pick<Message, 'dx' | 'dy' | 'shoot'>;
export type State = Schemas['ArenaState'];

/** Something for the runner to do with a socket. Sockets are numbered from 1. */
export type Action =
  { verb: 'dial' | 'send'; socket: number; message: Message } | { verb: 'close'; socket: number };

const patienceMs = 10 * 60_000;
const pastGraceMs = 60_000;
const attemptTimeoutMs = 5000;
const firstBackoffMs = 100;
const longestBackoffMs = attemptTimeoutMs;
const steadyAfterMs = 1000;
const shortestTimeoutMs = 100;
const pingsPerTimeout = 8;
const stallAfterMs = 5000;
const maxUnacked = 64;

/**
 * Keeps a player connected. It is a pure state machine: a runner tells it what happened and when,
 * in milliseconds, and carries out the actions that it returns. Only it changes its fields.
 */
export class Client {
  phase: 'waiting' | 'dialing' | 'playing' | 'stopped' = 'waiting';
  /** Why it will not try again, once it has stopped. */
  verdict: string | undefined;
  token: string | undefined;
  /** What it believes of its own player. */
  state: State | undefined;
  heardAt = 0;

  readonly #player: string;
  readonly #id: number;
  readonly #random: () => number;
  #socket = 0; // the only one that counts

  #lostAt: number;
  #dialAt: number; // of the next attempt, or the one under way
  #backoffMs = firstBackoffMs;
  #timeoutMs = 0;
  #graceMs = 0;
  #joinedAt = 0; // of the session
  #pingAt = 0;

  #seq = 0;
  #unacked: (Message & { seq: number })[] = [];
  #stallsAt = Infinity;

  /** It is due at once, and joins. `random` gives a number from 0 up to 1. */
  constructor(now: number, player: string, id: number, random: () => number) {
    this.#lostAt = this.#dialAt = now;
    this.#player = player;
    this.#id = id;
    this.#random = random;
  }

  /** When `advance` next has something to do; undefined once it has stopped. */
  get due(): number | undefined {
    switch (this.phase) {
      case 'waiting':
        return this.#dialAt;
      case 'dialing':
        return this.#dialAt + attemptTimeoutMs;
      case 'playing':
        return Math.min(this.heardAt + this.#timeoutMs, this.#pingAt);
      case 'stopped':
        return undefined;
    }
  }

  /** Fires the timer that is due, if one is. */
  advance(now: number): Action[] {
    if (now < (this.due ?? Infinity)) return [];
    if (this.phase === 'waiting') return this.#dial(now);
    if (this.phase === 'dialing' || now - this.heardAt >= this.#timeoutMs) return this.#retry(now);
    this.#planPing(now);
    return [this.#send({ type: 'ping' }), ...this.#noticeStall(now)];
  }

  receive(now: number, socket: number, message: Message): Action[] {
    if (!this.#uses(socket)) return [];
    this.heardAt = now;
    switch (message.type) {
      case 'welcome':
        return this.#welcomed(now, message);
      case 'token':
        return [this.#send(this.#keep(message))];
      case 'frame':
        return this.#see(now, message);
      case 'refused':
      case 'bye':
        if (message.reason === 'already_connected') return this.#retry(now);
        return this.#stop(message.reason ?? 'server_error');
      default:
        return [];
    }
  }

  /** A socket closed, or could not be opened. */
  closed(now: number, socket: number): Action[] {
    return this.#uses(socket) ? this.#retry(now) : [];
  }

  /** The device has a network again, so the backoff need not be waited out. */
  online(now: number): Action[] {
    if (this.phase === 'waiting') [this.#dialAt, this.#backoffMs] = [now, firstBackoffMs];
    return [];
  }

  /** Sends an input. It does nothing while the client is away, or far ahead of the server. */
  move(move: Move): Action[] {
    if (this.phase !== 'playing' || this.#unacked.length >= maxUnacked) return [];
    return [this.#send(this.#number(move))];
  }

  /** Gives the slot up, if the server can be told, and stops. */
  leave(): Action[] {
    const goodbye = this.phase === 'playing' ? [this.#send({ type: 'leave' })] : [];
    return [...goodbye, ...this.#stop('left')];
  }

  #uses(socket: number): boolean {
    return socket === this.#socket && (this.phase === 'dialing' || this.phase === 'playing');
  }

  #dial(now: number): Action[] {
    if (now - this.#lostAt >= Math.max(patienceMs, this.#graceMs + pastGraceMs)) return this.#stop('gave_up');
    [this.phase, this.#dialAt] = ['dialing', now];
    const socket = ++this.#socket;
    const greeting: Message = this.token ? { type: 'resume', token: this.token } : { type: 'join' };
    return [{ verb: 'dial', socket, message: { ...greeting, client: this.#id, attempt: socket } }];
  }

  #retry(now: number): Action[] {
    const actions = this.#hangUp();
    if (this.phase === 'playing') {
      this.#lostAt = this.#dialAt = now;
      if (now - this.#joinedAt >= Math.max(this.#backoffMs, steadyAfterMs)) this.#backoffMs = firstBackoffMs;
    }
    const waitMs = Math.floor(this.#backoffMs * (0.25 + 0.75 * this.#random()));
    this.phase = 'waiting';
    this.#dialAt = Math.max(this.#dialAt + waitMs, now);
    this.#backoffMs = Math.min(2 * this.#backoffMs, longestBackoffMs);
    return actions;
  }

  #stop(reason: string): Action[] {
    const actions = this.#hangUp();
    [this.phase, this.verdict] = ['stopped', reason];
    return actions;
  }

  #hangUp(): Action[] {
    return this.#uses(this.#socket) ? [{ verb: 'close', socket: this.#socket }] : [];
  }

  #send(message: Message): Action {
    return { verb: 'send', socket: this.#socket, message };
  }

  #planPing(now: number) {
    this.#pingAt = now + Math.floor(this.#timeoutMs / pingsPerTimeout);
  }

  #welcomed(now: number, welcome: Message): Action[] {
    [this.phase, this.#joinedAt, this.#stallsAt] = ['playing', now, Infinity];
    this.#timeoutMs = Math.max(welcome.timeout_ms ?? 0, shortestTimeoutMs);
    this.#graceMs = welcome.grace_ms ?? 0;
    this.#planPing(now);
    this.state = welcome.state ?? this.state;
    const ack = this.#keep(welcome);
    if (!welcome.resumed) {
      [this.#seq, this.#unacked] = [0, []];
      return [this.#send(ack)];
    }

    this.#applied(welcome.seq ?? 0);
    const [first = this.#number({}), ...rest] = [...this.#unacked];
    this.#stallsAt = now + stallAfterMs;
    return [{ ...first, ...ack }, ...rest].map((message) => this.#send(message));
  }

  /** Stores a token, and gives its acknowledgement. */
  #keep({ token, serial }: Message): Message {
    this.token = token;
    return { type: 'ack', serial };
  }

  #see(now: number, { view }: Message): Action[] {
    const own = view?.players.find(({ id }) => id === this.#player);
    if (!own) return [];
    const { x, y, health, score, shots, inventory } = own;
    this.state = { x, y, health, score, shots, inventory };
    this.#applied(own.seq);
    return this.#noticeStall(now);
  }

  #number(move: Move): Message {
    const input = { type: 'input', seq: ++this.#seq, ...move } as const;
    this.#unacked.push(input);
    return input;
  }

  #applied(seq: number) {
    this.#seq = Math.max(this.#seq, seq);
    if (this.#unacked.some((input) => input.seq <= seq)) this.#stallsAt = Infinity;
    this.#unacked = this.#unacked.filter((input) => input.seq > seq);
  }

  #noticeStall(now: number): Action[] {
    if (now < this.#stallsAt) return [];
    this.#stallsAt = Infinity;
    return [this.#send({ type: 'stalled' })];
  }
}
