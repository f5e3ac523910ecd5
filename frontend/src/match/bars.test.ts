import { expect, test } from 'vitest';
import type { Schemas } from '../api/client';
import { layOut } from './bars';

const at = (seconds?: number) => (seconds === undefined ? undefined : new Date(seconds * 1000).toISOString());
const span = (kind: Schemas['Span']['kind'], from: number, to?: number) => ({
  kind,
  from: at(from) ?? '',
  to: at(to),
});
const session = (id: string, opened: number, ended: number | undefined, ...spans: Schemas['Span'][]) => ({
  id,
  opened_at: at(opened) ?? '',
  ended_at: at(ended),
  spans,
});
const spansOf = (...sessions: Schemas['Session'][]) =>
  layOut({ sessions, steps: [] }).spans.map(({ kind, end, lane }) => [kind, end / 1000, lane]);

test('a clean resume stays on one lane', () => {
  const old = session('s1', 0, 18, span('connected', 0, 18), span('grace', 18, 20));
  expect(spansOf(old, session('s2', 20, undefined, span('connected', 20)))).toEqual([
    ['connected', 18, 0],
    ['grace', 20, 0],
    ['connected', Infinity, 0],
  ]);
});

test('a session beside a duplicate takes a lane of its own', () => {
  const old = session('s1', 0, undefined, span('connected', 0, 12), span('duplicate', 12));
  expect(spansOf(old, session('s2', 12, undefined, span('connected', 12)))).toEqual([
    ['connected', 12, 0],
    ['duplicate', Infinity, 0],
    ['connected', Infinity, 1],
  ]);
});
