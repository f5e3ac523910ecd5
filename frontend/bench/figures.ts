export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
  if (value === undefined) throw new Error('nothing was measured');
  return value;
}

export function print(what: string, figure: number, unit: string): void {
  console.log(`  ${what}: ${Number(figure.toPrecision(3))} ${unit}`);
}
