import { formatDuration } from '../../../ui/format';

/** Round steps in milliseconds, so that ticks read as 5 s and 2 min rather than 100 s. */
const steps = [
  1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 10e3, 15e3, 30e3, 60e3, 120e3, 300e3, 600e3, 1800e3,
  3600e3,
];

/** The time axis that every lane of a report shares, in milliseconds from the drop. */
export class Axis {
  readonly #length: number;

  constructor(
    readonly from: number,
    readonly to: number,
  ) {
    this.#length = Math.max(to - from, 1);
  }

  includes(at: number): boolean {
    return at >= this.from && at <= this.to;
  }

  /** How far along a moment lies, from 0 to 100. One beyond either end is held at that end. */
  percent(at: number): number {
    return Math.min(Math.max((at - this.from) / this.#length, 0), 1) * 100;
  }

  /** Round moments on the axis, with no more than `room` stretches between them. */
  ticks(room: number): number[] {
    const least = this.#length / Math.max(room, 1);
    const step = steps.find((step) => step >= least) ?? Math.ceil(least / 3600e3) * 3600e3;
    const first = Math.ceil(this.from / step);
    return Array.from({ length: Math.floor(this.to / step) - first + 1 }, (_, n) => (first + n) * step);
  }
}

/** A moment as its distance from the drop: "+12 s", "-1 min". */
export const formatOffset = (at: number) => (at > 0 ? '+' : '') + formatDuration(at);
