import { expect, test } from 'vitest';
import { mergeRows, type Row } from './form';

const row = (players: string, grace_ms = 1, token_renew_ms?: number): Row => ({
  players,
  grace_ms,
  token_renew_ms,
});
const [a, b, c, d] = [row('a'), row('b'), row('c'), row('d')];

test.each([
  ['both add', [a], [a, b], [a, c], [a, c, b]],
  ['each edits a value of one row', [a], [row('a', 2)], [row('a', 1, 3)], [row('a', 2, 3)]],
  ['each removes a row', [a, b, c], [b, c], [a, b], [b]],
  ['I edit what they remove', [a, b], [row('a', 2), b], [b], [row('a', 2), b]],
  ['I move, they add', [a, b], [b, a], [c, a, b], [c, b, a]],
  ['they move, I add', [a, b], [a, b, d], [b, a], [b, a, d]],
])('%s', (_, base, mine, theirs, merged) => {
  expect(mergeRows(base, mine, theirs)).toEqual(merged);
});
