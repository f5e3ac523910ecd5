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
