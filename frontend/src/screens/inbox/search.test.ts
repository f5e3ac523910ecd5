import { expect, test } from 'vitest';
import { term, toggleTerm } from './search';

test('a value that the search would read as syntax is quoted', () => {
  expect(term('player', 'p-10.4')).toBe('player:p-10.4');
  expect(term('build', '1..2')).toBe('build:"1..2"');
  expect(term('my field', 'say "hi" \\')).toBe('"my field":"say \\"hi\\" \\\\"');
});

test('toggling adds a term and takes it away again, leaving quotations whole', () => {
  const search = '"lost  kind:filed \\" sword" gap:>5s';
  expect(toggleTerm(search, 'kind:filed')).toBe(`${search} kind:filed`);
  expect(toggleTerm(`kind:filed ${search}`, 'kind:filed')).toBe(search);
});
