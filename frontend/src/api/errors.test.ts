import { expect, test } from 'vitest';
import { refusal } from './errors';

const messageOf = async (problem: object) => (await refusal(Response.json(problem, { status: 422 }))).message;

test.each([
  ['body.for_ms', 'expected number <= 8.64e+07', '“Lasts for” must be at most 24 h'],
  ['body.steps[0].gap_ms', 'expected number >= 1', '“Gap” must be at least 1 ms'],
  ['query.limit', 'expected number <= 10000', '“Limit” must be at most 10,000'],
  ['body.note', 'expected length <= 500', '“Note” must have at most 500 characters'],
  ['body.body_days', 'expected integer', '“Days to keep other timelines” must be a whole number'],
  ['body', 'expected required property for_ms to be present', '“Lasts for” is needed'],
  ['body.role', 'expected value to be one of "viewer, admin"', '“Role” must be one of viewer, admin'],
  ['query.grace_ms', 'invalid value: not a duration', '“Grace period” cannot be read'],
])('the schema refuses %s: %s', async (location, message, shown) => {
  expect(await messageOf({ detail: 'validation failed', errors: [{ location, message }] })).toBe(shown);
});

test.each([
  ['override 2: grace_ms must be from 100 ms', 'Override 2: “Grace period” must be from 100 ms'],
  [
    'max_captures, capture_quota_mb and filed_quota_mb must each be from 1',
    '“Most captures”, “MiB for timelines” and “MiB for filed reports” must each be from 1',
  ],
  ['a.log: choose one with --source', 'a.log: choose one under “Into the source”'],
  ['name it, as in --zone Europe/Paris', 'Name it under “Time zone”, as in Europe/Paris'],
  ['with this --date it would start early', 'With this “First day” it would start early'],
  ['"grace_ms must --date" is no filter', '"grace_ms must --date" is no filter'],
  ['grace_ms holds "soon" on line 3', 'grace_ms holds "soon" on line 3'],
])('Rejoin says: %s', async (detail, shown) => {
  expect(await messageOf({ detail })).toBe(shown);
});

test("a proxy's page is told by its status", async () => {
  const error = await refusal(new Response('<html>', { status: 502, statusText: 'Bad Gateway' }));
  expect([error.message, error.temporary]).toEqual(['Rejoin answered 502 Bad Gateway', true]);
});
