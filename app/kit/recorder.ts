// Rejoin's recorder for web games. Copy this file into your game; it has no dependencies.
//
//   const recorder = new Recorder({ url: 'https://rejoin.example.com', key: REPORTER_KEY });
//   recorder.identify({ player, match });
//   recorder.record('joined', { session, token });
//   recorder.acted(); // the player did something, and then, once the server confirms it:
//   recorder.record('playing', { slot, seq, count });
//   recorder.record('dropped', { session, tick, state });
//   recorder.record('attempted', { token }); // then accepted, restored and synced; or refused
//   await recorder.report('Came back and my sword was gone');

export type Step =
  | 'joined'
  | 'token_issued'
  | 'dropped'
  | 'detected'
  | 'attempted'
  | 'accepted'
  | 'refused'
  | 'restored'
  | 'synced'
  | 'closed'
  | 'returned'
  | 'playing'
  | 'stalled'
  | 'failed'
  | 'suspended'
  | 'woke'
  | 'gave_up';

export type Attributes = Record<string, string | number | boolean>;

export interface Details {
  /** Unix milliseconds; now by default. For `dropped`, give the time you last heard the server. */
  at?: number;
  session?: string;
  reason?: string;
  /** Only its fingerprint is kept or sent. */
  token?: string | { value: string; issued_at?: number | string; expires_at?: number | string };
  tick?: number;
  /** Copied at once, so the game may go on changing it. */
  state?: unknown;
  /** On `restored`: the world's own state of the player, if the server tells it. */
  live_state?: unknown;
  /** The game's name for the seat or character. */
  slot?: string;
  /** The highest number, and how many, of the other end's numbered messages that the end in `by` has applied. */
  seq?: number;
  count?: number;
  /** Give `server` to pass on the server's `seq` and `count`. */
  by?: 'client' | 'server';
  /** On `failed`: which assertion. */
  what?: string;
}

export interface Identity {
  player?: string;
  match?: string;
  attributes?: Attributes;
  policy?: { grace_ms?: number | 'forever'; token_lifetime_ms?: number };
}

export interface Options extends Identity {
  /** The console's address. */
  url: string;
  /** A reporter key, which is safe to ship in a game. */
  key: string;
  /** Needed only with a key that is not tied to a source. */
  source?: string;
  /** Names the machine whose clock stamps the steps; `client` by default. */
  node?: string;
}

interface Entry extends Omit<Details, 'token'> {
  at: number;
  step: Step;
  node: string;
  token?: { fingerprint: string };
}

const maxSteps = 100;
const maxWaitingReports = 20;
const maxReportBytes = 1_000_000;
const longestRetryMs = 60_000;
const stallMs = 5000;
const beatMs = 1000;
const shortestSleepMs = 3000;
const sleepMattersMs = 30_000; // a sleep that ended longer before a drop is no part of it

const dropSteps: Step[] = ['dropped', 'detected', 'attempted', 'refused', 'closed'];
const entrySteps: Step[] = ['joined', 'accepted', 'returned'];

/** Remembers the latest drop, and files it when the player asks or when only the client can know that it went wrong. */
export class Recorder {
  readonly #source: string | undefined;
  readonly #node: string;
  readonly #outbox: Outbox;
  readonly #heartbeat = setInterval(() => this.#beat(), beatMs);
  #identity: Identity;
  #identityAtDrop: Identity | undefined;
  #timeline: Entry[] = [];
  #away = false;
  #secrets: string[] = [];
  #filed = new Set<string>(); // what has filed itself since the drop began

  // These lead up to the next drop.
  #grant: Entry | undefined; // the step that gave the current token
  #firstPlay: Entry | undefined; // of this session
  #lastPlay: Entry | undefined;
  #sleep: Entry[] = [];
  #slot: string | undefined;

  #awakeAt = Date.now();
  #actedAt: number | undefined; // the oldest action of which nothing has come

  constructor({ url, key, source, node = 'client', ...identity }: Options) {
    this.#source = source;
    this.#node = node;
    this.#identity = identity;
    this.#outbox = new Outbox(`${url.replace(/\/+$/, '')}/api/v1/reports`, key);
    (this.#heartbeat as { unref?: () => void }).unref?.(); // in Node, it must not keep the process alive
  }

  /** Says who is playing, from now on. Another player's reports hold nothing of the last one's drops. */
  identify(identity: Identity): void {
    const { player } = this.#identity;
    if (player && 'player' in identity && identity.player !== player) this.#forgetPlayer();
    const attributes = { ...this.#identity.attributes, ...identity.attributes };
    this.#identity = { ...this.#identity, ...identity, attributes };
  }

  /** Says that the player did something. If no `playing` follows within 5 s, `stalled` is recorded. */
  acted(): void {
    this.#noticeSleep();
    this.#actedAt ??= Date.now();
  }

  /** Notes one step. It never throws and never waits. `playing` may come many times a second. */
  record(step: Step, details: Details = {}): void {
    this.#noticeSleep();
    const entry = this.#entry(step, details);
    if (!this.#away && dropSteps.includes(step)) this.#beginDrop(entry.at);
    this.#remember(entry);

    // The server's own code may never learn of these, so they are filed without waiting for the player.
    const turnedAway = step === 'refused' && details.reason !== 'already_connected';
    const frozen = step === 'stalled' && this.#identityAtDrop && !this.#firstPlay;
    const trouble = `${step} ${details.what}`;
    if ((turnedAway || frozen || step === 'gave_up' || step === 'failed') && !this.#filed.has(trouble)) {
      this.#filed.add(trouble);
      void this.report();
    }
    if (turnedAway || ['synced', 'playing', 'joined', 'returned'].includes(step)) this.#away = false;
  }

  /**
   * Files the latest drop. Resolves to the report's id, or to undefined if it could not be delivered now:
   * it is then kept, across page loads too, and sent when the console can be reached.
   */
  report(message?: string): Promise<string | undefined> {
    const identity = this.#identityAtDrop ?? this.#identity;
    const report = {
      ...identity,
      client_id: crypto.getRandomValues(new Uint32Array(3)).join('-'),
      source: this.#source,
      message,
      attributes: { ...environment(), ...identity.attributes },
      timeline: this.#timeline,
    };
    let body = this.#withoutSecrets(report);
    if (new Blob([body]).size > maxReportBytes) {
      body = this.#withoutSecrets({
        ...report,
        timeline: report.timeline.map((e) => ({ ...e, state: undefined, live_state: undefined })),
      });
    }
    return this.#outbox.send(report.client_id, body);
  }

  /** Stops retrying. Reports that are still waiting go with the next Recorder. */
  close(): void {
    clearInterval(this.#heartbeat);
    this.#outbox.close();
  }

  #entry(step: Step, { token, state, live_state, at = Date.now(), ...details }: Details): Entry {
    const entry: Entry = { by: 'client', ...details, at, step, node: this.#node };
    if (state !== undefined) entry.state = copy(state);
    if (live_state !== undefined) entry.live_state = copy(live_state);
    if (token) {
      const { value, ...times } = typeof token === 'string' ? { value: token } : token;
      entry.token = { ...times, fingerprint: fingerprint(value) };
      this.#secrets = [...this.#secrets.slice(-maxSteps), value];
    }
    return entry;
  }

  #remember(entry: Entry): void {
    const { step } = entry;
    if (step === 'playing') {
      // A session's first and latest prove all that the others would.
      if (this.#lastPlay !== this.#firstPlay)
        this.#timeline = this.#timeline.filter((e) => e !== this.#lastPlay);
      this.#firstPlay ??= entry;
      this.#lastPlay = entry;
    }
    const sleeps = step === 'suspended' || step === 'woke';
    if (sleeps) this.#sleep = step === 'woke' ? [...this.#sleep.slice(-1), entry] : [entry];
    if (this.#away || !(sleeps || step === 'token_issued')) this.#timeline.push(entry);
    if (this.#timeline.length > maxSteps) this.#timeline.splice(maxSteps / 2, 1); // the two ends tell the story

    if (entrySteps.includes(step)) this.#firstPlay = this.#lastPlay = this.#slot = undefined;
    this.#slot = entry.slot ?? this.#slot;
    if (step === 'joined' || step === 'token_issued') this.#grant = { ...entry, slot: this.#slot };
    if (step === 'accepted' && entry.token) this.#grant = { ...entry, step: 'token_issued' };
    if (step !== 'token_issued' && step !== 'failed') this.#actedAt = undefined;
  }

  #beat(): void {
    this.#noticeSleep();
    if (!this.#away && Date.now() - (this.#actedAt ?? Infinity) >= stallMs) this.record('stalled');
  }

  /** Timers stand still in a frozen page or on a sleeping device, so a missed beat shows that it slept. */
  #noticeSleep(): void {
    const [from, now] = [this.#awakeAt, Date.now()];
    this.#awakeAt = now;
    if (now - from < shortestSleepMs) return;
    this.#remember(this.#entry('suspended', { at: from }));
    this.#remember(this.#entry('woke', { at: now }));
  }

  #beginDrop(at: number): void {
    const slept = this.#sleep.some((entry) => entry.at > at - sleepMattersMs);
    this.#away = true;
    this.#timeline = [this.#grant, this.#lastPlay, ...(slept ? this.#sleep : [])].filter(
      (e) => e !== undefined,
    );
    this.#firstPlay = this.#lastPlay = undefined;
    this.#sleep = [];
    this.#filed.clear();
    this.#identityAtDrop = {
      ...this.#identity,
      attributes: { ...environment(), ...this.#identity.attributes },
    };
  }

  #forgetPlayer(): void {
    this.#identityAtDrop = this.#grant = this.#firstPlay = this.#lastPlay = undefined;
    this.#slot = this.#actedAt = undefined;
    this.#away = false;
    this.#timeline = [];
    this.#filed.clear();
  }

  #withoutSecrets(report: object): string {
    const secrets = this.#secrets.filter((secret) => secret.length >= 8); // shorter ones match ordinary words
    const scrub = (text: string, secret: string) =>
      text.replaceAll(secret, () => `token:${fingerprint(secret)}`);
    return JSON.stringify(report, (_, value: unknown) =>
      typeof value === 'string' ? secrets.reduce(scrub, value) : value,
    );
  }
}

/** Holds reports, in localStorage where there is one, until the console has them. */
class Outbox {
  readonly #url: string;
  readonly #key: string;
  readonly #prefix: string;
  readonly #waiting = new Map<string, string>();
  #retryMs = 1000;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  constructor(url: string, key: string) {
    this.#url = url;
    this.#key = key;
    this.#prefix = `rejoin:${fingerprint(url)}:`;
    withStorage((storage) => {
      for (const name of Object.keys(storage).filter((name) => name.startsWith(this.#prefix))) {
        this.#waiting.set(name, storage.getItem(name) ?? '');
      }
    });
    void this.#retry();
  }

  send(id: string, body: string): Promise<string | undefined> {
    const [oldest] = this.#waiting.keys();
    if (oldest && this.#waiting.size >= maxWaitingReports) this.#forget(oldest);
    const name = this.#prefix + id;
    this.#waiting.set(name, body);
    withStorage((storage) => storage.setItem(name, body));
    return this.#deliver(name, body);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  async #deliver(name: string, body: string): Promise<string | undefined> {
    try {
      const response = await fetch(this.#url, {
        method: 'POST',
        headers: { Authorization: `Bearer ${this.#key}`, 'Content-Type': 'application/json' },
        body,
        signal: AbortSignal.timeout(15_000),
      });
      const answer = (await response.json()) as { id?: string; detail?: string };
      if (!response.ok) console.warn(`Rejoin refused a report: ${answer.detail ?? response.status}`);
      if (response.ok || [400, 413, 422].includes(response.status)) {
        this.#forget(name);
        this.#retryMs = 1000;
        return answer.id;
      }
    } catch {
      // The console is out of reach, which is likely just after a drop.
    }
    if (!this.#closed && this.#timer === undefined) {
      this.#timer = setTimeout(() => void this.#retry(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, longestRetryMs);
    }
    return undefined;
  }

  async #retry(): Promise<void> {
    this.#timer = undefined;
    for (const [name, body] of [...this.#waiting]) {
      await this.#deliver(name, body);
      if (this.#waiting.has(name)) return;
    }
  }

  #forget(name: string): void {
    this.#waiting.delete(name);
    withStorage((storage) => storage.removeItem(name));
  }
}

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Storage is missing, blocked or full: reports then last as long as the page.
  }
}

function copy(state: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(state));
  } catch {
    return undefined; // no state, or one that JSON cannot hold
  }
}

/** The platform, and the connection type in the browsers that tell it. */
function environment(): Attributes {
  const { navigator } = globalThis as { navigator?: { userAgent?: string; connection?: { type?: string } } };
  const platforms = {
    android: /Android/,
    ios: /iPhone|iPad/,
    windows: /Windows/,
    macos: /Mac/,
    linux: /Linux|CrOS/,
  };
  const platform = Object.entries(platforms).find(([, sign]) => sign.test(navigator?.userAgent ?? ''))?.[0];
  const connection = navigator?.connection?.type ?? 'unknown';
  return { ...(platform && { platform }), ...(!['none', 'unknown'].includes(connection) && { connection }) };
}

/** The first 16 hex digits of a SHA-256. crypto.subtle will not do: pages on plain HTTP lack it. */
export function fingerprint(secret: string): string {
  const primes: number[] = [];
  for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);
  const fraction = (root: number) => ((root % 1) * 2 ** 32) | 0;
  const rotate = (word: number, by: number) => (word >>> by) | (word << (32 - by));

  const text = new TextEncoder().encode(secret);
  const padded = new Uint8Array((text.length + 72) & ~63);
  padded.set([...text, 0x80]);
  const blocks = new DataView(padded.buffer);
  blocks.setUint32(padded.length - 4, text.length * 8);

  let sum = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  for (let start = 0; start < padded.length; start += 64) {
    const words: number[] = [];
    const back = (by: number) => words[words.length - by] ?? 0;
    const mix = (x: number, a: number, b: number, shift: number) =>
      rotate(x, a) ^ rotate(x, b) ^ (x >>> shift);
    let [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0] = sum;
    primes.forEach((prime, round) => {
      const scheduled = back(16) + mix(back(15), 7, 18, 3) + back(7) + mix(back(2), 17, 19, 10);
      words.push(round < 16 ? blocks.getInt32(start + 4 * round) : scheduled | 0);
      const choice = (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g));
      const majority = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      const carry = h + choice + fraction(Math.cbrt(prime)) + back(1);
      [a, b, c, d, e, f, g, h] = [(carry + majority) | 0, a, b, c, (d + carry) | 0, e, f, g];
    });
    const before = sum;
    sum = [a, b, c, d, e, f, g, h].map((word, i) => (word + (before[i] ?? 0)) | 0);
  }
  return sum.slice(0, 2).reduce((hex, word) => hex + (word >>> 0).toString(16).padStart(8, '0'), '');
}
