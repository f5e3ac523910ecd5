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

export const getCase = (id: string, signal?: AbortSignal) =>
  body(api.GET('/api/v1/lab/cases/{id}', { params: { path: { id } }, signal }));

export const addCase = (yaml: string) => body(api.POST('/api/v1/lab/cases', { body: { yaml } }));

/** Saves over a case, unless someone else has since it had that etag. */
export function replaceCase(id: string, etag: string, yaml: string) {
  const params = { path: { id }, header: { 'If-Match': [etag] } };
  return body(api.PUT('/api/v1/lab/cases/{id}', { params, body: { yaml } }));
}
