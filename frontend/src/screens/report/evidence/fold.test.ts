import { expect, test } from 'vitest';
import { fold } from './fold';

test('rows far from every anchor are counted, not lost', () => {
  const shown = fold('abcdefghijk'.split(''), [0, 6], 1).map((part) =>
    'row' in part ? part.row : part.hidden,
  );
  expect(shown).toEqual(['a', 'b', 3, 'f', 'g', 'h', 3]);
});
