import { on } from 'svelte/events';
import { api, body } from '../../api/client';
import { load } from '../../api/load.svelte';
import { poll } from '../../api/poll.svelte';

const dismissed = 'rejoin:dismissed';

/** The alerts of every source, kept fresh. */
export function loadAlerts() {
  const alerts = load(async (signal) => (await body(api.GET('/api/v1/alerts', { signal }))).items);
  poll(alerts, 10_000);
  $effect(() => on(window, dismissed, alerts.reload));
  return alerts;
}

export async function dismissAlerts(first: number, last: number) {
  await api.POST('/api/v1/alerts/dismiss', { body: { first, last } });
  dispatchEvent(new Event(dismissed));
}
