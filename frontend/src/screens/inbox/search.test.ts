import { expect, test } from 'vitest';
import { completed, term, toggleTerm } from './search';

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

test.each([
  ['plat| gap:3s', 'platform:', 'platform: gap:3s'],
  ['pl|atfrom:ios gap:3s', 'platform:', 'platform:ios gap:3s'],
  ['|gap:3s', 'platform:', 'platform: gap:3s'],
  ['platform:a|ndriod gap:3s', 'platform:android ', 'platform:android gap:3s'],
  ['platform:a|n,ios', 'platform:android ', 'platform:android,ios'],
  ['model:"Pi|xel 8" gap:3s', 'model:"Pixel 9" ', 'model:"Pixel 9" gap:3s'],
])('a completion in %s keeps the rest', (typed, taken, search) => {
  expect(completed(typed.replace('|', ''), typed.indexOf('|'), taken)).toBe(search);
});
