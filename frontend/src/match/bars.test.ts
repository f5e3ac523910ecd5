import { expect, test } from 'vitest';
import { layOut } from './bars';

const at = (seconds: number) => new Date(seconds * 1000).toISOString();
const spansOf = (player: Parameters<typeof layOut>[0]) =>
  layOut(player).spans.map(({ kind, start, end, lane }) => [kind, start / 1000, end / 1000, lane]);

test('a clean resume stays on one lane, and ends the grace period', () => {
  const sessions = [
    { id: 's1', opened_at: at(0), dropped_at: at(10), ended_at: at(18), held_until: at(48) },
    { id: 's2', opened_at: at(20) },
  ];
  expect(spansOf({ sessions, steps: [] })).toEqual([
    ['connected', 0, 10, 0],
    ['ghost', 10, 18, 0],
    ['grace', 18, 20, 0],
    ['connected', 20, Infinity, 0],
  ]);
});

test('a session that outlives its successor’s start is a duplicate on a lane of its own', () => {
  const sessions = [
    { id: 's1', opened_at: at(0), dropped_at: at(10), overlap_ms: 3000 },
    { id: 's2', opened_at: at(12) },
  ];
  expect(spansOf({ sessions, steps: [] })).toEqual([
    ['connected', 0, 10, 0],
    ['ghost', 10, 12, 0],
    ['duplicate', 12, Infinity, 0],
    ['connected', 12, Infinity, 1],
  ]);
});

test('an early release cuts the grace period short', () => {
  const sessions = [{ id: 's1', opened_at: at(0), dropped_at: at(10), ended_at: at(10), held_until: at(40) }];
  expect(spansOf({ sessions, steps: [{ at: at(15), step: 'released' }] }).at(-1)).toEqual([
    'grace',
    10,
    15,
    0,
  ]);
});
