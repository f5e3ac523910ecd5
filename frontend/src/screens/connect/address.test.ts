import { expect, test } from 'vitest';
import { readAddress } from './address';

test.each([
  [' HTTPS://Rejoin.example:7421/ ', 'https://rejoin.example:7421'],
  ['http://[::1]:7420', 'http://[::1]:7420'],
])('%s is an address', (typed, url) => {
  expect(readAddress(typed)).toEqual({ url });
});

test.each([
  ['rejoin.example:7421', 'as in https://rejoin.example:7421'],
  ['ws://10.0.0.7', 'as in https://10.0.0.7'],
  ['', 'Start it with'],
  ['http://two words', 'not an address'],
  ['https://rejoin.example/api/v1', 'port: https://rejoin.example'],
  ['https://me@rejoin.example/#key=rj_1', 'port: https://rejoin.example'],
])('%s is refused', (typed, error) => {
  expect(readAddress(typed).url).toBeUndefined();
  expect(readAddress(typed).error).toContain(error);
});
