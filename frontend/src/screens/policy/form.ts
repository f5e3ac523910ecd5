import type { Schemas } from '../../api/client';

type Terms = Schemas['Terms'];

/** An override as it is edited, with its players as the text of a search. */
export type Row = Terms & { players: string };
export type PolicyForm = Terms & { overrides: Row[] };

export function formOf({
  policy,
  audiences,
}: Pick<Schemas['PolicyStatus'], 'policy' | 'audiences'>): PolicyForm {
  const overrides = policy.overrides.map((override, index) => ({
    ...override,
    when: undefined,
    players: audiences[index] ?? '',
  }));
  return { ...policy, overrides };
}

/** Lays my edits of the overrides over someone else's. Where both changed one value, mine stays. */
export function mergeRows(base: Row[], mine: Row[], theirs: Row[]): Row[] {
  const find = (rows: Row[], { players }: Row) => rows.find((row) => row.players === players);
  const order = (rows: Row[], among: Row[]) =>
    rows.flatMap((row) => find(among, row)?.players ?? []).join('\n');

  // Whoever moved a row decides the order. The other's new rows keep their places.
  const [lead, other] = order(mine, base) === order(base, mine) ? [theirs, mine] : [mine, theirs];
  const all = [...lead];
  other.forEach((row, index) => {
    if (!find(all, row)) all.splice(index === other.length - 1 ? all.length : index, 0, row);
  });

  return all.flatMap((row) => {
    const [was, my, their] = [find(base, row), find(mine, row), find(theirs, row)];
    if (!my) return was || !their ? [] : their;
    const edited = editsOf(was, my);
    if (!their) return Object.keys(edited).length > 0 ? my : [];
    return { ...their, ...edited };
  });
}

function editsOf(before: Row | undefined, after: Row): Partial<Row> {
  const names = Object.keys({ ...before, ...after }) as (keyof Row)[];
  return Object.fromEntries(
    names.filter((name) => before?.[name] !== after[name]).map((name) => [name, after[name]]),
  );
}
