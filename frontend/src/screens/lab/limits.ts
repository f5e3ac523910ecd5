import { forever, formatDuration } from '../../ui/format';

/** No fault lasts longer. */
export const longestGap = 3_600_000;

const shortestTerm = 100;
const longestTerm = 30 * 24 * 3_600_000;

/** Makes a field's check, which says why a duration is refused. */
const within = (least: number, most: number) => (ms: number) =>
  ms < least || ms > most ? `From ${formatDuration(least)} to ${formatDuration(most)}.` : undefined;

export const checkGap = within(1, longestGap);
export const checkTerm = (ms: number) =>
  ms < shortestTerm || ms > longestTerm ? 'From 100 ms to 30 days.' : undefined;
export const checkGrace = (ms: number) => (ms === forever ? undefined : checkTerm(ms));
