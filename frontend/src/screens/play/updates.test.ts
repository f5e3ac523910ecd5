import { expect, test } from 'vitest';
import { updated, type View } from './updates';

const player = (id: string, x: number) => ({
  id,
  x,
  y: 0,
  health: 100,
  score: 0,
  shots: 0,
  seq: 0,
  inventory: {},
});
const view: View = {
  tick: 1,
  players: [player('ana', 1), player('ben', 2)],
  pickups: [{ item: 'gem', x: 5, y: 5 }],
  arrows: [{ x: 0, y: 0, dx: 18, dy: 0 }],
};

test('an update leaves alone the players and pickups that it does not name', () => {
  const next = updated(view, { tick: 2, players: [player('ben', 8)], pickups: null, arrows: [] });
  expect(next).toEqual({ ...view, tick: 2, players: [player('ana', 1), player('ben', 8)], arrows: [] });
});

test('an empty list of pickups means that they are all taken', () => {
  expect(updated(view, { tick: 2, players: [], pickups: [], arrows: [] }).pickups).toEqual([]);
});
