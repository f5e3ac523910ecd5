import type { Schemas } from '../../api/client';
import type { FaultRequest } from './injections.svelte';

/** The fault form as typed. A duration is undefined while it cannot be read. */
export interface FaultSettings {
  for_ms: number | undefined;
  delay_ms: number | undefined;
  jitter_ms: number | undefined;
  percent: string;
  kbps: string;
  direction: 'up' | 'down';
}

export const defaultSettings: FaultSettings = {
  for_ms: 2000,
  delay_ms: 300,
  jitter_ms: 100,
  percent: '20',
  kbps: '32',
  direction: 'down',
};

// The API takes a zero for its default, so the form must not send one that it would replace.
const ranges = {
  for_ms: { label: 'Lasts for', from: 1, to: 3_600_000, text: 'from 1 ms to 1 h' },
  delay_ms: { label: 'Lag delay', from: 0, to: 60_000, text: 'from 0 ms to 1 min' },
  jitter_ms: { label: 'Lag jitter', from: 0, to: 60_000, text: 'from 0 ms to 1 min' },
  percent: { label: 'Loss', from: 1, to: 100, text: 'a whole number from 1 to 100' },
  kbps: { label: 'Throttle', from: 1, to: 1_000_000, text: 'a whole number from 1 to 1000000' },
};

type Amount = keyof typeof ranges;

const amountsOf: Record<string, Amount[]> = {
  lag: ['delay_ms', 'jitter_ms'],
  loss: ['percent'],
  throttle: ['kbps'],
};

function fits(settings: FaultSettings, name: Amount): boolean {
  const value = Number(settings[name]);
  return Number.isInteger(value) && value >= ranges[name].from && value <= ranges[name].to;
}

/** What to show under each field that is wrong. */
export function problemsOf(settings: FaultSettings): Partial<Record<Amount, string>> {
  const wrong = (Object.keys(ranges) as Amount[]).filter((name) => !fits(settings, name));
  return Object.fromEntries(wrong.map((name) => [name, `Must be ${ranges[name].text}.`]));
}

/** The request for a fault. It throws if a field that this fault reads is wrong. */
export function faultRequest(
  { name, lasts }: Pick<Schemas['OfferedFault'], 'name' | 'lasts'>,
  settings: FaultSettings,
): FaultRequest {
  const request: FaultRequest = { fault: name, ...(name === 'one_way' && { direction: settings.direction }) };
  for (const amount of [...(lasts ? (['for_ms'] as const) : []), ...(amountsOf[name] ?? [])]) {
    if (!fits(settings, amount)) throw new Error(`“${ranges[amount].label}” must be ${ranges[amount].text}.`);
    request[amount] = Number(settings[amount]);
  }
  if (request.delay_ms === 0 && request.jitter_ms === 0)
    throw new Error('Give “Lag delay” or “Lag jitter” a length.');
  return request;
}
