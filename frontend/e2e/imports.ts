import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Rejoin } from './rejoin';

/** Imports, for each [count, connection, gap in seconds], drops that happened under a grace period. */
export async function importDrops(
  rejoin: Rejoin,
  at: Date,
  grace: number,
  drops: [number, string, number][],
) {
  const rows = drops.map(([count, connection, gap]) => {
    const outcome = gap <= grace ? 'resumed,' : 'refused,grace_expired';
    return `${at.toISOString()},${outcome},${gap * 1000},1000,${grace * 1000},${connection}\n`.repeat(count);
  });
  const file = join(rejoin.data, 'drops.csv');
  await writeFile(file, `at,outcome,reason,gap_ms,token_age_ms,grace_ms,connection\n${rows.join('')}`);
  rejoin.run('import', file, '--source', 'eu');
}
