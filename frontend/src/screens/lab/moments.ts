import type { Run } from './bench.svelte';

/** A step of some player's drop, in milliseconds from the start of the run. */
export interface Moment {
  at: number;
  player: string;
  label: string;
  /** The findings that point at it. */
  note?: string;
}

/** Every step of a run's reports in order of time. One that two reports share counts once. */
export function momentsOf({ start, reports }: Pick<Run, 'start' | 'reports'>): Moment[] {
  const moments = new Map<string, Moment>();
  for (const { player = '', explanation } of reports) {
    const drop = Date.parse(explanation.origin ?? start) - Date.parse(start);
    for (const { at_ms, label, note, session } of explanation.steps) {
      const key = JSON.stringify([drop + at_ms, player, label, session]);
      moments.set(key, { at: drop + at_ms, player, label, note: note ?? moments.get(key)?.note });
    }
  }
  return [...moments.values()].sort((a, b) => a.at - b.at);
}
