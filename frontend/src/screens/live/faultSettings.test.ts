import { expect, test } from 'vitest';
import { defaultSettings, faultRequest } from './faultSettings';

test.each([
  ['cut', { for_ms: 0 }, '“Lasts for” must be from 1 ms to 1 h.'],
  ['cut', { for_ms: 90_000_000 }, '“Lasts for” must be from 1 ms to 1 h.'],
  ['lag', { jitter_ms: undefined }, '“Lag jitter” must be from 0 ms to 1 min.'],
  ['lag', { delay_ms: 0, jitter_ms: 0 }, 'Give “Lag delay” or “Lag jitter” a length.'],
  ['loss', { percent: '2.5' }, '“Loss” must be a whole number from 1 to 100.'],
  ['throttle', { kbps: ' ' }, '“Throttle” must be a whole number from 1 to 1000000.'],
])('%s with %o is refused', (name, typed, message) => {
  expect(() => faultRequest({ name, lasts: true }, { ...defaultSettings, ...typed })).toThrow(message);
});

test('a fault takes only its own fields', () => {
  const typed = { ...defaultSettings, percent: ' 35 ', kbps: 'fast' };
  expect(faultRequest({ name: 'loss', lasts: true }, typed)).toEqual({
    fault: 'loss',
    for_ms: 2000,
    percent: 35,
  });
  expect(faultRequest({ name: 'kick', lasts: false }, typed)).toEqual({ fault: 'kick' });
});
