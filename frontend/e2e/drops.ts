/** Text that would run, or show a picture, if a page took it for markup. */
export const markup = '<img src=x onerror="throw new Error(`ran`)"><b>bold</b>';

const start = Date.now() - 3_600_000;
const at = (seconds: number) => new Date(start + seconds * 1000).toISOString();

/** A drop whose restore leaves out a change of score. `away` is further changes made meanwhile. */
export function staleRestore(player: string, state: object = {}, away: object[] = []) {
  const held = { score: 3, ...state };
  const token = { value: 'the-secret', issued_at: at(-60), expires_at: at(240) };
  const scored = { what: 'arrow landed', patch: [{ op: 'replace', path: '/score', value: 4 }] };
  return {
    player,
    match: 'm-77',
    policy: { grace_ms: 30_000 },
    timeline: [
      { at: at(-60), step: 'joined', session: 's1', token },
      { at: at(0), step: 'dropped', session: 's1', tick: 1200, state: held },
      { at: at(1), step: 'held', session: 's1', reason: 'connection_lost', tick: 1220, state: held },
      ...[scored, ...away].map((change, n) => ({ at: at(2 + n / 1000), step: 'changed', ...change })),
      { at: at(12), step: 'attempted', session: 's2', token: { value: token.value } },
      { at: at(12.02), step: 'accepted', session: 's2', active: ['s2'] },
      { at: at(12.03), step: 'restored', session: 's2', tick: 1440, state: held },
      { at: at(12.2), step: 'synced', session: 's2' },
    ],
  };
}

/** The summary of a drop that came back too late. */
export function lateReturn(player: string, attributes: object = {}) {
  const summary = { outcome: 'refused', reason: 'grace_expired', gap_ms: 34_000 };
  return { player, at: at(0), ...summary, policy: { grace_ms: 30_000 }, attributes };
}

/** The summary of a drop that went well. */
export function cleanReturn(player: string, attributes: object = {}) {
  return { player, at: at(0), outcome: 'resumed', gap_ms: 2000, attributes };
}
