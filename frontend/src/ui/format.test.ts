import { expect, test } from 'vitest';
import { formatBytes, formatDuration, parseDuration, typedDuration } from './format';

test.each([
  [250, '250 ms'],
  [1250, '1.2 s'],
  [12_440, '12.4 s'],
  [30_000, '30 s'],
  [119_999, '120 s'],
  [330_000, '5 min 30 s'],
  [7_260_000, '2 h 1 min'],
  [-1500, '-1.5 s'],
])('%d ms is spelled %s', (ms, spelling) => {
  expect(formatDuration(ms)).toBe(spelling);
});

test.each([
  ['30s', 30_000],
  [' 1M30S ', 90_000],
  ['5 min 30 s', 330_000],
  ['1.5h', 5_400_000],
  ['250ms', 250],
  ['30', undefined],
  ['-5s', undefined],
  ['1,5s', undefined],
  ['soon', undefined],
])('"%s" is read as %s', (typed, ms) => {
  expect(parseDuration(typed)).toBe(ms);
});

test.each([0, 1, 999, 12_345, 90_000, 300_000, 7_200_000])('%d ms survives a duration field', (ms) => {
  expect(parseDuration(typedDuration(ms))).toBe(ms);
});

test.each([
  [0, '0 B'],
  [999, '999 B'],
  [1000, '1.0 kB'],
  [34_560_000, '34.6 MB'],
])('%d bytes is spelled %s', (count, spelling) => {
  expect(formatBytes(count)).toBe(spelling);
});
