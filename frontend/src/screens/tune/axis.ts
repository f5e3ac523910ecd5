import { formatClock, formatDuration } from '../../ui/format';

const second = 1000;
const roundSpans = [
  0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
  86_400,
];

/** Round lengths for the ticks of a duration axis, in milliseconds. */
export const tickLengths = roundSpans.map((span) => span * second);

/** How many columns of a width lie between ticks, for at most `most` ticks at round durations. */
export function columnsPerTick(width: number, columns: number, most = 7): number {
  const length = tickLengths.find((tick) => tick % width === 0 && tick * most >= width * columns);
  return length ? length / width : Math.ceil(columns / most);
}

export const formatTick = (ms: number) => (ms === 0 ? '0' : formatDuration(ms));

const dayAndMonth = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });
const hourAndMinute = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

/** Spells the ticks of a time axis, which lie some milliseconds apart. */
export function formatTimeTick(at: number, apart: number): string {
  const hour = 3600 * second;
  if (apart >= 24 * hour) return dayAndMonth.format(at);
  if (apart < 60 * second) return formatClock(at);
  return (apart >= 6 * hour ? `${dayAndMonth.format(at)} ` : '') + hourAndMinute.format(at);
}
