import { api, body, type Schemas } from '../../api/client';
import { route } from '../../shell/route.svelte';

export type Case = Schemas['LabCase'];

export const caseHref = (id: string) => route.href(`/lab/${encodeURIComponent(id)}`);

export async function listCases(signal: AbortSignal): Promise<Case[]> {
  return (await body(api.GET('/api/v1/lab/cases', { signal }))).items;
}

/** Runs one case, or all, and gives those that ran with their results. */
export async function runCases(id?: string): Promise<Case[]> {
  return (await body(api.POST('/api/v1/lab/results', { params: { query: { id } } }))).items;
}

/** Saves a scenario as a new case, or over an old one, and runs it so that it has a result. */
export async function saveCase(yaml: string, over?: string): Promise<string> {
  const { id } = await body(
    over
      ? api.PUT('/api/v1/lab/cases/{id}', { params: { path: { id: over } }, body: { yaml } })
      : api.POST('/api/v1/lab/cases', { body: { yaml } }),
  );
  await runCases(id);
  return id;
}
