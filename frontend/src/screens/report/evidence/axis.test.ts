import { expect, test } from 'vitest';
import { Axis } from './axis';

test('a moment beyond the axis is held at its end', () => {
  const axis = new Axis(-1000, 9000);
  expect([-60_000, 0, 4000, 300_000].map((at) => axis.percent(at))).toEqual([0, 10, 50, 100]);
});

test('ticks are round and include the drop', () => {
  expect(new Axis(-3000, 47_000).ticks(5)).toEqual([0, 10_000, 20_000, 30_000, 40_000]);
  expect(new Axis(-60, 130).ticks(4)).toEqual([-50, 0, 50, 100]);
});

test('an axis of no length or of years still has few ticks', () => {
  expect(new Axis(0, 0).ticks(5)).toEqual([0]);
  expect(new Axis(0, 1e12).ticks(5).length).toBeLessThanOrEqual(6);
});
