import { flushSync } from 'svelte';
import { beforeEach, expect, test, vi } from 'vitest';
import { type Draft, draft } from './draft.svelte';

const { sources, access } = vi.hoisted(() => ({ sources: { name: '' }, access: { me: { name: '' } } }));
vi.mock('../shell/sources.svelte', () => ({ sources }));
vi.mock('../api/access.svelte', () => ({ access }));

const stored = new Map<string, string>();
const storage = {
  getItem: (key: string) => stored.get(key) ?? null,
  setItem: (key: string, text: string) => stored.set(key, text),
  removeItem: (key: string) => stored.delete(key),
};
vi.stubGlobal('sessionStorage', storage);
beforeEach(() => stored.clear());

function mounted(source = 'eu', person = 'ana') {
  [sources.name, access.me.name] = [source, person];
  let form!: Draft<{ note: string }>;
  const unmount = $effect.root(() => {
    form = draft('form', { note: '' });
  });
  flushSync();
  return { form, unmount };
}

test('a draft comes back for the same source and person only', () => {
  const { form, unmount } = mounted();
  flushSync(() => (form.value.note = 'Tunnels'));
  unmount();
  const notes = [mounted(), mounted('us'), mounted('eu', 'bea')].map(({ form }) => form.value.note);
  expect(notes).toEqual(['Tunnels', '', '']);
});

test('a save that ends after its screen is left still clears the draft', () => {
  const { form, unmount } = mounted();
  form.value = { note: 'Tunnels' };
  unmount();
  expect(stored.size).toBe(1);
  form.clear();
  expect([form.value.note, stored.size]).toEqual(['', 0]);
});

test('typing goes on when the storage is full', () => {
  const { form } = mounted();
  const setItem = vi.spyOn(storage, 'setItem').mockImplementationOnce(() => {
    throw new Error('QuotaExceededError');
  });
  form.value = { note: 'Long' };
  expect(setItem).toHaveBeenCalled();
  expect(form.value.note).toBe('Long');
});
