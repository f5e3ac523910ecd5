import { setTimeout } from 'node:timers/promises';
import type { Rejoin } from '../e2e/rejoin';

/**
 * Plays a game server with some players, of whom a fiftieth drop each second and
 * resume 3 s later. It resolves, once they have joined, to a function that stops it.
 */
export async function crowd(rejoin: Rejoin, source: string, players: number): Promise<() => Promise<void>> {
  const beatMs = 100;
  const [dropsABeat, beatsAway] = [players / 500, 30];
  const sessions = Array<number>(players).fill(0);
  const event = (n: number, step: string, reason?: string) => ({
    at: Date.now(),
    step,
    reason,
    player: `p${n}`,
    match: `m${Math.floor(n / 8)}`,
    session: `s${n}-${sessions[n]}`,
    attributes: { platform: n % 3 ? 'android' : 'ios' },
  });
  const drop = (n: number) => [event(n, 'held', 'connection_lost')];
  const resume = (n: number) => {
    sessions[n] = (sessions[n] ?? 0) + 1;
    return [event(n, 'accepted'), event(n, 'synced')];
  };
  // A prime stride spreads the drops over the list.
  const droppers = (beat: number) =>
    Array.from({ length: beat < 0 ? 0 : dropsABeat }, (_, i) => ((beat * dropsABeat + i) * 7919) % players);
  const send = (events: unknown[]) => rejoin.api('POST', `/sources/${source}/events`, events);

  await send(sessions.map((_, n) => event(n, 'joined')));
  const stop = new AbortController();
  const playing = (async () => {
    for (let beat = 0; !stop.signal.aborted; beat++) {
      const events = [...droppers(beat).flatMap(drop), ...droppers(beat - beatsAway).flatMap(resume)];
      await Promise.all([send(events), setTimeout(beatMs)]);
    }
  })();
  return () => {
    stop.abort();
    return playing;
  };
}
