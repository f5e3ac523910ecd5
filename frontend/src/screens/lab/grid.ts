import { longestGap } from './limits';

export type Axis = 'grace' | 'token_lifetime';

/** Where a sweep's map ends. */
export interface Ends {
  gaps_to: number;
  values_to: number;
}

const [columns, rows] = [12, 6];

/** Ends that put the deadline in the middle of the map, as far as the longest gap allows. */
export function usualEnds(axis: Axis, graceMs: number, tokenAgeMs: number): Ends {
  const reach = Math.min(Math.max(2 * graceMs, rows * 100), longestGap);
  if (axis === 'token_lifetime') return { gaps_to: reach, values_to: tokenAgeMs + reach };
  return { gaps_to: reach, values_to: Math.max(reach, graceMs) };
}

const evenly = (count: number, from: number, to: number) =>
  Array.from({ length: count }, (_, n) => from + Math.ceil(((n + 1) * (to - from)) / count));

/** Lifetimes start at the token's age, since every shorter one has run out before the drop. */
export function gridOf(axis: Axis, { gaps_to, values_to }: Ends, tokenAgeMs: number) {
  const from = axis === 'token_lifetime' && tokenAgeMs < values_to ? tokenAgeMs : 0;
  // A grace period that outlasts every gap needs only one row.
  const values =
    axis === 'grace' && values_to > Math.max(gaps_to, longestGap)
      ? [...evenly(rows, 0, gaps_to), values_to]
      : evenly(rows, from, values_to);
  return { axis, gaps_ms: evenly(columns, 0, gaps_to), values_ms: values };
}
