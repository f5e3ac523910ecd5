// Rejoin's reporter for Node game servers. Copy this file into your server; it needs only Node 20.
//
//   const rejoin = new Reporter({ url: 'https://rejoin.example.com', key: SERVER_KEY, source: 'eu-prod' });
//   rejoin.record('joined', { player, match, session, token });
//   rejoin.record('playing', { player, match, session, slot, seq, count }); // as often as you like
//   rejoin.record('held', { player, match, session, reason: 'timeout', state });
//   const { grace_ms } = rejoin.terms({ connection: 'cellular' });
//   await rejoin.close(); // at shutdown

import { Buffer } from 'node:buffer';
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * @typedef {Record<string, string | number | boolean>} Attributes
 *
 * @typedef {object} Terms
 * @property {number} grace_ms `forever` for a slot that is held until the match ends.
 * @property {number} token_lifetime_ms
 * @property {number} token_renew_ms
 * @property {number} heartbeat_timeout_ms
 * @property {'shielded' | 'vulnerable'} while_away
 *
 * @typedef {Terms & { overrides?: (Partial<Terms> & { when: Record<string, string> })[] }} Policy
 *
 * @typedef {object} Details
 * @property {string} player
 * @property {string} [match]
 * @property {string} [session] A new one for each connection.
 * @property {number} [at] Unix milliseconds; now by default.
 * @property {string} [reason]
 * @property {string | { value: string, issued_at?: number, expires_at?: number }} [token] Only its fingerprint is sent.
 * @property {string[]} [active] The player's open sessions just after this step.
 * @property {string} [slot] The game's name for the seat or character.
 * @property {number} [seq] The highest number among the client's numbered messages that the server has applied.
 * @property {number} [count] How many of them it has applied.
 * @property {number} [grace_ms] On `held`: how long this hold lasts.
 * @property {string} [node] The machine whose clock stamped the step; the reporter's name by default.
 * @property {number} [tick]
 * @property {unknown} [state]
 * @property {unknown} [live_state]
 * @property {string} [what]
 * @property {{ op: string, path: string, value?: unknown }[]} [patch]
 * @property {boolean} [harmful]
 * @property {Attributes} [attributes]
 */

/** The grace period `forever`. It is the longest that setTimeout can wait, 24 days; Infinity would fire at once. */
export const forever = 2 ** 31 - 1;

const batchDelayMs = 100;
const maxBatchBytes = 1 << 20;
const longestRetryMs = 5000;
const pollTimeoutMs = 45_000;
const playingEveryMs = 5000;

/** Sends a server's events to Rejoin, and follows the policy set there. */
export class Reporter {
  /** How many events were given up: the queue was full, or they could not be written as JSON. */
  discarded = 0;

  #options;
  #policy;
  /** @type {Buffer[]} Lines of JSON, oldest first. */
  #queue = [];
  #queuedBytes = 0;
  /** @type {Promise<void> | undefined} */
  #sending;
  /** @type {Map<string, Buffer | undefined>} For each player who has lately played, their latest unsent `playing`. */
  #plays = new Map();
  #playsSince = Date.now();
  #closing = new AbortController();
  #poll = new AbortController();
  #warnedAt = new Map();

  /**
   * @param {object} options
   * @param {string} options.url The console's address.
   * @param {string} options.key A server key.
   * @param {string} options.source
   * @param {string} [options.name] How the console lists this server, and its `node`; the host name by default.
   * @param {Partial<Terms>} [options.defaults] The terms until the console first answers.
   * @param {number} [options.maxQueueBytes] New events are discarded while this much is waiting.
   * @param {(message: string) => void} [options.warn]
   */
  constructor({
    url,
    key,
    source,
    name = hostname(),
    defaults,
    maxQueueBytes = 16 << 20,
    warn = console.warn,
  }) {
    const base = `${url.replace(/\/+$/, '')}/api/v1/sources/${encodeURIComponent(source)}`;
    const headers = { Authorization: `Bearer ${key}`, 'Rejoin-Server': name.replace(/[^ -~]/g, '?') };
    this.#options = { base, headers, name, maxQueueBytes, warn };
    this.#policy = /** @type {Policy} */ ({
      grace_ms: 30_000,
      token_lifetime_ms: 300_000,
      token_renew_ms: 60_000,
      heartbeat_timeout_ms: 8000,
      while_away: 'shielded',
      ...defaults,
    });
    void this.#followPolicy();
  }

  /**
   * Queues one event. It never throws and never waits. Of a player's `playing` events it sends only a few: the
   * first and last between other steps, and two in 5 s.
   * @param {string} step
   * @param {Details} details
   */
  record(step, details) {
    let line;
    try {
      const { at = Date.now(), node = this.#options.name } = details;
      const grace_ms = (details.grace_ms ?? 0) >= forever ? 'forever' : details.grace_ms;
      line = Buffer.from(`${withoutSecret({ ...details, at, step, by: 'server', node, grace_ms })}\n`);
    } catch (error) {
      return this.#discard(`a ${step} event cannot be written as JSON: ${error}`);
    }
    if (line.length > maxBatchBytes) return this.#discard(`a ${step} event is over 1 MiB`);
    if (Date.now() - this.#playsSince > playingEveryMs) this.#releasePlays();

    const who = `${details.match} ${details.player}`;
    if (step !== 'playing') {
      this.#enqueue(this.#plays.get(who));
      this.#plays.delete(who);
      this.#enqueue(line);
    } else if (this.#plays.has(who)) {
      this.#plays.set(who, line);
    } else {
      this.#plays.set(who, undefined);
      this.#enqueue(line);
    }
  }

  /**
   * The latest terms for a player. They stay as they are while the console is down.
   * @param {Attributes} [attributes]
   * @returns {Terms}
   */
  terms(attributes = {}) {
    const { overrides = [], ...terms } = this.#policy;
    const has = (/** @type {[string, string]} */ [name, value]) =>
      String(attributes[name] ?? '').toLowerCase() === value.toLowerCase();
    /** @type {Partial<Terms> & { when?: object }} */
    const special = { ...overrides.find(({ when }) => Object.entries(when).every(has)) };
    delete special.when;
    return { ...terms, ...special };
  }

  /** Stops following the policy, and makes a last attempt to send what is waiting. */
  async close() {
    this.#releasePlays();
    this.#closing.abort();
    this.#poll.abort();
    await this.#sending;
  }

  #releasePlays() {
    for (const line of this.#plays.values()) this.#enqueue(line);
    this.#plays.clear();
    this.#playsSince = Date.now();
  }

  /** @param {Buffer | undefined} line */
  #enqueue(line) {
    if (!line) return;
    if (this.#queuedBytes + line.length > this.#options.maxQueueBytes)
      return this.#discard('the queue is full');
    this.#queue.push(line);
    this.#queuedBytes += line.length;
    this.#sending ??= this.#sendQueue();
  }

  async #sendQueue() {
    let delayMs = batchDelayMs;
    do {
      await this.#pause(delayMs);
      const lastAttempt = this.#closing.signal.aborted;
      try {
        await this.#sendBatch();
        delayMs = this.#queuedBytes > maxBatchBytes ? 0 : batchDelayMs;
      } catch (error) {
        this.#warn(`events are waiting: ${cause(error)}`);
        if (lastAttempt) break;
        delayMs = Math.min(2 * delayMs + Math.random() * batchDelayMs, longestRetryMs);
      }
    } while (this.#queue.length > 0);
    this.#sending = undefined;
  }

  // A batch leaves the queue only once it is acknowledged. Rejoin ignores events that it gets twice.
  async #sendBatch() {
    let bytes = 0;
    const end = this.#queue.findIndex((line) => (bytes += line.length) > maxBatchBytes);
    const batch = this.#queue.slice(0, end < 0 ? undefined : end);
    const body = Buffer.concat(batch);
    const response = await fetch(`${this.#options.base}/events`, {
      method: 'POST',
      headers: { ...this.#options.headers, 'Content-Type': 'application/x-ndjson' },
      body,
      signal: AbortSignal.timeout(10_000),
    });
    const answer = await response.text();
    const hopeless = [400, 413, 422].includes(response.status);
    if (!response.ok && !hopeless) throw new Error(answer);
    this.#queue.splice(0, batch.length);
    this.#queuedBytes -= body.length;
    const problem = hopeless ? answer : JSON.parse(answer).problems?.[0]?.error;
    if (problem) this.#warn(`an event was refused: ${problem}`);
  }

  async #followPolicy() {
    let etag = '';
    while (!this.#closing.signal.aborted) {
      // Node 20 collects an AbortSignal.timeout inside AbortSignal.any, which then never fires.
      const poll = (this.#poll = new AbortController());
      const timeout = setTimeout(() => poll.abort(new Error('the console did not answer')), pollTimeoutMs);
      try {
        const response = await fetch(`${this.#options.base}/policy?wait=30s`, {
          headers: { ...this.#options.headers, ...(etag && { 'If-None-Match': etag }) },
          signal: poll.signal,
        });
        if (response.status === 304) continue;
        const answer = await response.text();
        if (!response.ok || !response.headers.has('ETag')) throw new Error(answer.slice(0, 300));
        /** @type {(name: string, value: unknown) => unknown} */
        const revive = (name, value) => (name === 'grace_ms' && value === 'forever' ? forever : value);
        this.#policy = { ...this.#policy, overrides: [], ...JSON.parse(answer, revive) };
        etag = response.headers.get('ETag') ?? '';
      } catch (error) {
        if (!this.#closing.signal.aborted) this.#warn(`keeping the last policy: ${cause(error)}`);
        await this.#pause(500 + Math.random() * 1000);
      } finally {
        clearTimeout(timeout);
      }
    }
  }

  /** @param {number} ms Cut short by close. */
  #pause(ms) {
    return sleep(ms, undefined, { signal: this.#closing.signal }).catch(() => {});
  }

  /** @param {string} why */
  #discard(why) {
    this.discarded++;
    this.#warn(`discarding events: ${why}`);
  }

  /** @param {string} message Said at most once a minute, so that an outage does not flood the log. */
  #warn(message) {
    const topic = message.split(':')[0];
    if (Date.now() - (this.#warnedAt.get(topic) ?? 0) < 60_000) return;
    this.#warnedAt.set(topic, Date.now());
    this.#options.warn(`Rejoin: ${message}`);
  }
}

/**
 * Writes an event as JSON, with the token's fingerprint wherever the token was.
 * @param {Pick<Details, 'token'> & Record<string, unknown>} event
 */
function withoutSecret({ token, ...event }) {
  if (!token) return JSON.stringify(event);
  const { value: secret, ...times } = typeof token === 'string' ? { value: token } : token;
  const fingerprint = createHash('sha256').update(secret).digest('hex').slice(0, 16);
  const findable = secret.length >= 8; // a shorter one would match ordinary words
  return JSON.stringify({ ...event, token: { ...times, fingerprint } }, (_, value) =>
    findable && typeof value === 'string' ? value.replaceAll(secret, `token:${fingerprint}`) : value,
  );
}

/** @param {unknown} error fetch says only "fetch failed", and keeps the reason in its cause. */
function cause(error) {
  return String(error instanceof Error ? (error.cause ?? error.message) : error);
}
