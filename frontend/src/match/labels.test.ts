import { expect, test } from 'vitest';
import { lineHeight, placeNames } from './labels';

const area = { width: 340, height: 210 };
const crowd = (count: number, x: number, y: number) =>
  Array.from({ length: count }, (_, index) => ({ key: `${index}`, text: 'marisol', x: x + (index % 3), y }));

test.each([
  [170, 100],
  [12, 12],
  [325, 198],
])('six names in a heap at %d, %d are all readable', (x, y) => {
  const figures = crowd(6, x, y);
  const placed = placeNames(figures, 10, area);
  const middles = figures.map((figure) => {
    const offset = placed.get(figure.key) ?? { x: NaN, y: NaN };
    return { x: figure.x + offset.x, y: figure.y + offset.y };
  });
  for (const [index, a] of middles.entries()) {
    expect(a.x > 20 && a.x < area.width - 20 && a.y > 0 && a.y < area.height).toBe(true);
    for (const b of middles.slice(index + 1)) {
      expect(Math.abs(a.x - b.x) >= 46 || Math.abs(a.y - b.y) >= lineHeight).toBe(true);
    }
  }
});

test('with no room for all, the first is among those shown', () => {
  const placed = placeNames(crowd(500, 170, 100), 10, area);
  expect(placed.has('0')).toBe(true);
  expect(placed.size).toBeLessThan(30);
});

test('a name stays where it was once its neighbour has gone', () => {
  const pair = crowd(2, 170, 100);
  const before = placeNames(pair, 10, area);
  expect(placeNames(pair.slice(1), 10, area, before).get('1')).toEqual(before.get('1'));
});
