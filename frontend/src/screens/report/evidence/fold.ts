/** A row to show, or a run of hidden rows that starts at `index`. */
export type Fold<Row> = { index: number; row: Row } | { index: number; hidden: number };

/** Keeps the rows within `reach` of an anchor, and counts each run of the others. */
export function fold<Row>(rows: readonly Row[], anchors: readonly number[], reach: number): Fold<Row>[] {
  const folded: Fold<Row>[] = [];
  rows.forEach((row, index) => {
    const last = folded.at(-1);
    if (anchors.some((anchor) => Math.abs(anchor - index) <= reach)) folded.push({ index, row });
    else if (last && 'hidden' in last) last.hidden++;
    else folded.push({ index, hidden: 1 });
  });
  return folded;
}
