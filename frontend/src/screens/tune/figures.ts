import type { Schemas } from '../../api/client';
import { formatCount, formatPercent } from '../../ui/format';

export type Tuning = Schemas['TuningView'];
export type Limits = Pick<Tuning, 'grace_ms' | 'token_lifetime_ms'>;
export type Point = Schemas['TunePoint'];
export type Rate = Schemas['TuneRate'];
type Split = Schemas['TuneSplit'];
type Group = Schemas['TuneGroup'];

export const sameLimits = (a: Limits, b: Limits) =>
  a.grace_ms === b.grace_ms && a.token_lifetime_ms === b.token_lifetime_ms;

/** Whether the filtered players have different values of a limit now. */
export const differs = ({ present, now }: Tuning, name: keyof Limits) =>
  present.some((own) => own[name] !== now[name]);

/** The what-if at some limits, if the answer at hand holds it. */
export function pointAt(tuning: Tuning, limits: Limits): Point | undefined {
  // Where limits differ now, giving everyone the shortest is a change, and not how things stand.
  const mixed = differs(tuning, 'grace_ms') || differs(tuning, 'token_lifetime_ms');
  const known = [tuning, ...(mixed ? [] : [tuning.now]), ...tuning.grace_curve, ...tuning.lifetime_curve];
  return known.find((point) => sameLimits(point, limits));
}

/** The split at some limits. Between answers it comes from each group's part in the curves. */
export function splitAt(tuning: Tuning, split: Split, limits: Limits): Split {
  if (sameLimits(tuning, limits)) return split;
  const at = (point: Point) => sameLimits(point, limits);
  const [byGrace, byLifetime] = [tuning.grace_curve.findIndex(at), tuning.lifetime_curve.findIndex(at)];

  function move(group: Group): Group {
    if (pointAt(tuning, limits) === tuning.now) return { ...group, proposed: group.now };
    const [trace, index] = byGrace >= 0 ? [group.along_grace, byGrace] : [group.along_lifetime, byLifetime];
    const { drops, returned, share } = group.proposed;
    const saved = trace?.saved[index] ?? group.proposed.saved;
    const idle_slot_ms = trace?.idle_slot_ms[index] ?? group.proposed.idle_slot_ms;
    const moved = { ...share, count: saved, value: saved / returned };
    return { ...group, proposed: { drops, returned, saved, idle_slot_ms, share: moved } };
  }

  return { ...split, groups: split.groups.map(move), other: move(split.other), missing: move(split.missing) };
}

/** The index of the step that is closest to a value. */
export function nearest(steps: number[], value: number): number {
  const distances = steps.map((step) => Math.abs(step - value));
  return distances.indexOf(Math.min(...distances));
}

/** Milliseconds that a slot stays empty, for the average drop. */
export const idlePerDrop = ({ idle_slot_ms, drops }: Schemas['TuneProjection']) =>
  drops ? idle_slot_ms / drops : 0;

export const formatRate = (rate: Rate) => (rate.of ? formatPercent(rate.value) : 'not shown');

/** "89.9% to 92.4%, of 1,204". */
export function formatInterval({ low, high, of }: Rate): string {
  return of ? `${formatPercent(low)} to ${formatPercent(high)}, of ${formatCount(of)}` : 'no returns';
}
