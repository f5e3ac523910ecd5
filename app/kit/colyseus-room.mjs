// A Colyseus 0.18 room that reports to Rejoin and takes its grace period from it. Put reporter.mjs beside it.
//
// Set REJOIN_CONSOLE, REJOIN_KEY (a server key) and REJOIN_SOURCE in the environment, and run:
//
//   npm install "@colyseus/core@0.18.17" "@colyseus/schema@5.0.34" "@colyseus/ws-transport@0.18.4" express@5.3.0
//   node --experimental-websocket colyseus-room.mjs # on Node 20, Colyseus cannot resume without the flag
//
// Clients join "arena". Add --restore-bug to see Rejoin catch a room that restores stale state.

import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { argv, env } from 'node:process';
import { CloseCode, Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Reporter } from './reporter.mjs';

/** @typedef {import('@colyseus/core').Client} Client */

const rejoin = new Reporter({
  url: env.REJOIN_CONSOLE ?? 'http://127.0.0.1:7420',
  key: env.REJOIN_KEY ?? '',
  source: env.REJOIN_SOURCE ?? 'example',
});
const restoreBug = argv.includes('--restore-bug');

const Arena = schema({ scores: t.map('number') });

class ArenaRoom extends Room {
  state = new Arena();

  /**
   * Colyseus keeps a sessionId through a reconnect, so that names the player, and each connection gets a
   * session of its own. heldScore is set while the player is away, and endsAs once their leaving has a known cause.
   * @type {Map<string, {
   *   session: string, token: string, attributes: Record<string, string>, heldScore?: number, endsAs?: string
   * }>}
   */
  slots = new Map();

  /** @override */
  onCreate() {
    this.clock.setInterval(() => this.reward(), 500);
    this.onMessage('collect', ({ sessionId: player }, points) => {
      if (points !== 1) return this.kick(player);
      this.state.scores.set(player, this.scoreOf(player) + points);
      this.record('playing', player, { slot: player });
    });
  }

  /**
   * A kick closes with the same code as a leave, so only the room can tell them apart.
   * @param {string} player
   */
  kick(player) {
    const slot = this.slots.get(player);
    if (slot) slot.endsAs = 'kicked';
    this.kickClient(player);
  }

  /** Everyone earns points, so state changes while a player is away. */
  reward() {
    for (const [player, slot] of this.slots) {
      const score = this.scoreOf(player) + 1;
      this.state.scores.set(player, score);
      if (slot.heldScore !== undefined) {
        this.record('changed', player, {
          what: 'reward',
          patch: [{ op: 'replace', path: '/score', value: score }],
        });
      }
    }
  }

  /**
   * @override
   * @param {Client} client
   * @param {{ connection?: unknown, platform?: unknown }} [options]
   */
  onJoin({ sessionId: player, reconnectionToken: token }, options) {
    const text = (/** @type {unknown} */ value) => String(value ?? '').slice(0, 32);
    const attributes = { connection: text(options?.connection), platform: text(options?.platform) };
    this.slots.set(player, { session: randomUUID(), token, attributes });
    this.state.scores.set(player, 0);
    this.record('joined', player, { token, attributes, slot: player });
  }

  /**
   * @override
   * @param {Client} client
   * @param {number} [code]
   */
  onDrop(client, code) {
    const player = client.sessionId;
    const slot = this.slots.get(player);
    if (!slot || code === CloseCode.SERVER_SHUTDOWN) return; // onLeave follows
    // Hold the slot on 4002 too: Colyseus closes the old socket with it when a player resumes over that socket.
    const { grace_ms } = rejoin.terms(slot.attributes);
    slot.heldScore = this.scoreOf(player);
    this.record('held', player, { reason: 'connection_lost', grace_ms, state: { score: slot.heldScore } });
    this.allowReconnection(client, grace_ms / 1000).catch((/** @type {unknown} */ why) => {
      // It rejects with false when the time is up, and at once for a client that had not finished joining.
      slot.endsAs ??= why === false ? 'grace_expired' : 'connection_lost';
    });
  }

  /** @override */
  onBeforeShutdown() {
    for (const slot of this.slots.values()) slot.endsAs = 'server_restarted';
    super.onBeforeShutdown();
  }

  /**
   * @override
   * @param {Client} client
   */
  onReconnect({ sessionId: player, reconnectionToken: token }) {
    const held = this.slots.get(player);
    if (!held) return;
    this.slots.set(player, { session: randomUUID(), token, attributes: held.attributes });
    this.record('attempted', player, { token: held.token });
    this.record('accepted', player, { token, slot: player });
    if (restoreBug) this.state.scores.set(player, held.heldScore ?? 0);
    this.record('restored', player, { state: { score: this.scoreOf(player) } });
  }

  /**
   * @override
   * @param {Client} client
   */
  onLeave({ sessionId: player }) {
    const slot = this.slots.get(player);
    const reason = slot?.endsAs ?? 'left';
    if (slot?.heldScore === undefined) this.record('closed', player, { reason });
    this.record('released', player, { reason });
    this.slots.delete(player);
    this.state.scores.delete(player);
  }

  /** @param {string} player */
  scoreOf(player) {
    return this.state.scores.get(player) ?? 0;
  }

  /**
   * @param {string} step
   * @param {string} player
   * @param {Partial<import('./reporter.mjs').Details>} details
   */
  record(step, player, details) {
    rejoin.record(step, { player, match: this.roomId, session: this.slots.get(player)?.session, ...details });
  }
}

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define('arena', ArenaRoom);
server.onShutdown(() => rejoin.close());
await server.listen(Number(env.PORT ?? 2567), env.HOST ?? '127.0.0.1');
const { address, port } = /** @type {import('node:net').AddressInfo} */ (http.address());
console.log(`http://${address}:${port}`);
