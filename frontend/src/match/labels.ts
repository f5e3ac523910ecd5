/** A point in pixels. */
export interface Point {
  x: number;
  y: number;
}

export interface Named extends Point {
  key: string;
  text: string;
}

/** Where a name's middle stands, measured from its figure. */
export interface Placement extends Point {
  /** Its rank among the places that were on offer. */
  choice: number;
  /** It stands too far off to be read as its figure's without a line. */
  far: boolean;
}

interface Box extends Point {
  width: number;
  height: number;
}

export const lineHeight = 14;
const letterWidth = 6.6;
const rings = 5;
/** More would not fit, and looking for their places would slow each frame. */
const mostNames = 40;

const overlap = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;

/** Below, above and beside a figure, and then the same further out. */
function offsets(width: number, reach: number): Point[] {
  const beside = reach + width / 2 + 3;
  return Array.from({ length: rings }).flatMap((_, ring) => {
    const y = reach + 1 + lineHeight * (ring + 0.5);
    const row = ring * lineHeight;
    const rows = ring === 0 ? [0] : [row, -row];
    return [{ x: 0, y }, { x: 0, y: -y }, ...rows.flatMap((y) => [beside, -beside].map((x) => ({ x, y })))];
  });
}

/**
 * Finds each name a place that covers no figure and no other name. Earlier names choose first, and one
 * that finds no room is left out, unless it is the first. A name keeps its place of `before` while it can.
 */
export function placeNames(
  figures: Named[],
  reach: number,
  area: { width: number; height: number },
  before?: Map<string, Placement>,
): Map<string, Placement> {
  const taken: Box[] = figures.map(({ x, y }) => ({ x, y, width: 2 * reach, height: 2 * reach }));
  const placed = new Map<string, Placement>();
  for (const [index, figure] of figures.slice(0, mostNames).entries()) {
    const width = figure.text.length * letterWidth;
    const places = offsets(width, reach)
      .map(({ x, y }, choice) => ({
        x: Math.min(Math.max(figure.x + x, width / 2), area.width - width / 2),
        y: figure.y + y,
        width,
        height: lineHeight,
        choice,
      }))
      .filter(({ y }) => y >= lineHeight / 2 && y <= area.height - lineHeight / 2);
    const near = (choice: number) => choice < 4;
    const kept = places.filter(({ choice }) => near(choice) && choice === before?.get(figure.key)?.choice);
    const free = [...kept, ...places].find((place) => !taken.some((box) => overlap(place, box)));
    const place = free ?? (index === 0 ? places[0] : undefined);
    if (!place) continue;
    taken.push(place);
    const { x, y, choice } = place;
    placed.set(figure.key, { x: x - figure.x, y: y - figure.y, choice, far: !near(choice) });
  }
  return placed;
}
