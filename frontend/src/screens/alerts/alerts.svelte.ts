import { on } from 'svelte/events';
import { api, body, type Schemas } from '../../api/client';
import { load } from '../../api/load.svelte';
import { poll } from '../../api/poll.svelte';

export type Alert = Schemas['InboxAlert'];

const changed = 'rejoin:alerts';

export const needsAttention = (alert: Alert) => !alert.ended_at && !alert.dismissed;

/** The alerts of every source, kept fresh. */
export function loadAlerts() {
  const alerts = load(async (signal) => (await body(api.GET('/api/v1/alerts', { signal }))).items);
  poll(alerts, 5000);
  $effect(() => on(window, changed, alerts.reload));
  return alerts;
}

export async function dismissAlerts(first: number, last: number) {
  await api.POST('/api/v1/alerts/dismiss', { body: { first, last } });
  dispatchEvent(new Event(changed));
}

export async function resendAlert(id: number) {
  await api.POST('/api/v1/alerts/{id}/resend', { params: { path: { id } } });
  dispatchEvent(new Event(changed));
}
