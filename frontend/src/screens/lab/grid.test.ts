import { expect, test } from 'vitest';
import { forever } from '../../ui/format';
import { type Axis, gridOf, usualEnds } from './grid';

const minute = 60_000;
const usual = (axis: Axis, grace: number, age = 0) => gridOf(axis, usualEnds(axis, grace, age), age);

test.each([100, 30_000, 45 * minute, 24 * 60 * minute, forever])(
  'a grace period of %d ms can be swept',
  (grace) => {
    const { gaps_ms, values_ms } = usual('grace', grace);
    expect(Math.max(...gaps_ms)).toBeLessThanOrEqual(60 * minute);
    expect(Math.min(...values_ms)).toBeGreaterThanOrEqual(100);
    expect(Math.max(...values_ms)).toBeGreaterThanOrEqual(grace);
  },
);

test("lifetimes are tried from the token's age", () => {
  expect(usual('token_lifetime', 30_000, 590_000).values_ms).toEqual([
    600_000, 610_000, 620_000, 630_000, 640_000, 650_000,
  ]);
});
