import { flushSync } from 'svelte';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, unanswered } from './errors';
import { type Load, load } from './load.svelte';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Mounts a load of the selected id, whose requests the test answers. */
function mounted(options?: { keep: boolean }) {
  let id = $state('a');
  const requests: { id: string; settle: (answer: string | Error) => void }[] = [];
  const fetcher = () =>
    new Promise<string>((resolve, reject) => {
      requests.push({ id, settle: (answer) => (answer instanceof Error ? reject(answer) : resolve(answer)) });
    });
  let shown!: Load<string>;
  const unmount = $effect.root(() => {
    shown = load(fetcher, options);
  });
  flushSync();

  async function answer(answer: string | Error, index = -1) {
    requests.at(index)?.settle(answer);
    await vi.advanceTimersByTimeAsync(0);
  }
  const select = (next: string) => flushSync(() => (id = next));
  return { shown, requests, answer, select, unmount };
}

test('shows nothing of an earlier selection, not even its late answer', async () => {
  const { shown, answer, select } = mounted();
  await answer('A');
  shown.reload();
  select('b');
  expect(shown.data).toBeUndefined();
  await answer('A again', 1);
  expect(shown).toMatchObject({ data: undefined, loading: true });
  await answer('B');
  expect(shown).toMatchObject({ data: 'B', loading: false });
});

test('a search keeps its last answer until the next one fails', async () => {
  const { shown, answer, select } = mounted({ keep: true });
  await answer('A');
  select('b');
  expect(shown.data).toBe('A');
  shown.reload();
  await answer(new ApiError(422, 'No'));
  expect(shown.data).toBeUndefined();
});

test('keeps its data through a failed refresh, unless the thing is gone', async () => {
  const { shown, answer } = mounted();
  await answer('A');
  shown.reload();
  await answer(new ApiError(500, 'Failed'));
  expect([shown.data, shown.error?.message]).toEqual(['A', 'Failed']);
  shown.reload();
  await answer(new ApiError(404, 'Erased'));
  expect(shown.data).toBeUndefined();
});

test('tries again while Rejoin does not answer, but not after a refusal or once unmounted', async () => {
  const { shown, requests, answer, unmount } = mounted();
  for (const next of [unanswered(), new ApiError(502, 'Bad gateway'), 'A']) {
    await answer(next);
    await vi.runAllTimersAsync();
  }
  expect(shown).toMatchObject({ data: 'A', error: undefined });

  shown.reload();
  await answer(new ApiError(403, 'No'));
  await vi.runAllTimersAsync();
  shown.reload();
  await answer(unanswered());
  unmount();
  shown.reload();
  await vi.runAllTimersAsync();
  expect(requests).toHaveLength(5);
});

test('a refresh from before a change does not undo it', async () => {
  const { shown, answer } = mounted();
  await answer('open');
  shown.reload();
  shown.data = 'ignored';
  await answer('open', 1);
  expect(shown.data).toBe('ignored');
});
