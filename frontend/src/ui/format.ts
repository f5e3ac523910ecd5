const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;

/** The grace period of a game that holds a slot until the match ends. Like the backend's, it is a century. */
export const forever = 100 * 365 * day;

/** Spells milliseconds as the backend's sentences do: "250 ms", "12.4 s", "5 min 30 s". */
export function formatDuration(duration: number): string {
  const ms = Math.round(duration);
  if (ms >= forever) return 'forever';
  if (ms < 0) return `-${formatDuration(-ms)}`;
  if (ms < second) return `${ms} ms`;
  if (ms < 2 * minute) {
    // Go rounds an exact tie to even, and toFixed rounds it up.
    const seconds = (ms % second === 250 ? ms - 1 : ms) / second;
    return `${Number(seconds.toFixed(1))} s`;
  }
  if (ms < 2 * hour) return twoUnits(Math.round(ms / second), 'min', 's');
  return twoUnits(Math.floor(ms / minute), 'h', 'min');
}

function twoUnits(count: number, large: string, small: string): string {
  const whole = `${Math.floor(count / 60)} ${large}`;
  return count % 60 === 0 ? whole : `${whole} ${count % 60} ${small}`;
}

/** Spells time left in whole seconds, so that it holds still enough to read. */
export function formatCountdown(ms: number): string {
  return ms <= 0 ? '0 s' : formatDuration(Math.ceil(ms / second) * second);
}

/** Spells milliseconds exactly, as people type them: "250ms", "30s", "5m". */
export function typedDuration(ms: number): string {
  if (ms >= forever) return 'forever';
  if (ms >= hour && ms % hour === 0) return `${ms / hour}h`;
  if (ms >= minute && ms % minute === 0) return `${ms / minute}m`;
  return ms > 0 && ms < second ? `${ms}ms` : `${ms / second}s`;
}

const unitLengths: Record<string, number> = { ms: 1, min: minute, s: second, m: minute, h: hour, d: day };
const durationPart = /(\d+(?:\.\d+)?|\.\d+)\s*(ms|min|s|m|h|d)\s*/g;

/** Reads "30s", "1m30s" or "5 min 30 s" as whole milliseconds; undefined if it is no duration. */
export function parseDuration(typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  if (text === '0') return 0;
  if (text === 'forever') return forever;
  if (text === '' || text.replace(durationPart, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(durationPart)) {
    total += Number(amount) * (unitLengths[unit] ?? 0);
  }
  return Math.round(total);
}

/** Cuts the middle out of a long id, as the backend's sentences do. */
export function shortId(id: string): string {
  const letters = Array.from(id);
  return letters.length <= 20 ? id : `${letters.slice(0, 8).join('')}…${letters.slice(-6).join('')}`;
}

/** An RFC 3339 time or Unix milliseconds. */
export type Instant = string | number;

const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const dateAndClock = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long' });
const date = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

/** "14:05:09", in the viewer's zone. */
export const formatClock = (at: Instant) => clock.format(new Date(at));

/** "2 Jan 2027", in the viewer's zone. */
export const formatDate = (at: Instant) => date.format(new Date(at));

/** "2 Jan 2027, 14:05:09 CET", in the viewer's zone. */
export const formatDateTime = (at: Instant) => dateAndClock.format(new Date(at));

/** "just now", "5 min ago", "3 d ago"; the date for anything older than a month or still to come. */
export function formatAgo(at: Instant, now = Date.now()): string {
  const age = now - new Date(at).getTime();
  if (age < -minute || age > 30 * day) return formatDate(at);
  if (age < 5 * second) return 'just now';
  if (age < minute) return `${Math.floor(age / second)} s ago`;
  if (age < hour) return `${Math.floor(age / minute)} min ago`;
  return age < day ? `${Math.floor(age / hour)} h ago` : `${Math.floor(age / day)} d ago`;
}

const grouped = new Intl.NumberFormat('en-US');
const percent = new Intl.NumberFormat('en-US', { style: 'percent', maximumFractionDigits: 1 });

/** "12,345", or with a noun "1 drop" and "12,345 drops". */
export function formatCount(count: number, noun?: string, plural = `${noun ?? ''}s`): string {
  const figure = grouped.format(count);
  return noun ? `${figure} ${count === 1 ? noun : plural}` : figure;
}

/** 0.714 as "71.4%". */
export const formatPercent = (share: number) => percent.format(share);

/** "grace_expired" as "Grace expired". */
export function formatName(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** "512 B", "1.2 kB", "34.0 MB". */
export function formatBytes(count: number): string {
  const units = ['kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(count) / 3), units.length);
  return power < 1 ? `${count} B` : `${(count / 1000 ** power).toFixed(1)} ${units[power - 1] ?? ''}`;
}
