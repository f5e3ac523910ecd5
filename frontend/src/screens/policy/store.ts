import { api, body, type Schemas } from '../../api/client';
import { sources } from '../../shell/sources.svelte';

type Patch = Schemas['PolicyPatch'];

const route = '/api/v1/sources/{source}/policy';

/** Stores a change, unless the policy is no longer at the version that the change was made from. */
export async function savePolicy(patch: Patch, fromVersion: number): Promise<void> {
  const params = { path: { source: sources.name }, header: { 'If-Match': [`"${fromVersion}"`] } };
  await api.PATCH(route, { params, body: patch });
}

/** The values that would defeat each other after a change. It throws if the change is not valid. */
export async function checkPolicy(patch: Patch, signal: AbortSignal): Promise<string[]> {
  const params = { path: { source: sources.name }, query: { dry_run: true } };
  return (await body(api.PATCH(route, { params, body: patch, signal }))).warnings;
}
