import { api, body, type Schemas } from '../../api/client';

/** Records a decision, a note or both, and gives the issue as it then stands. */
export function saveTriage(id: string, decision: Schemas['InboxTriage']): Promise<Schemas['NotedIssue']> {
  return body(api.PATCH('/api/v1/issues/{id}', { params: { path: { id } }, body: decision }));
}
