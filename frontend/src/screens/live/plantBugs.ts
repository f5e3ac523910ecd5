import { api } from '../../api/client';

/** Makes these a simulated match's only bugs. */
export async function plantBugs(match: string, bugs: string[]): Promise<void> {
  await api.PUT('/api/v1/sources/sim/matches/{match}/bugs', { params: { path: { match } }, body: { bugs } });
}
