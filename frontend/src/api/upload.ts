import { access } from './access.svelte';
import { refusal, unanswered } from './errors';

interface Upload {
  /** Told how much has been sent, from 0 to 1. */
  onprogress?: (share: number) => void;
  signal: AbortSignal;
}

/** Posts files as they are read from disk, and gives the JSON answer. Only XMLHttpRequest tells progress. */
export async function upload<Answer>(
  path: string,
  files: FormData,
  { onprogress, signal }: Upload,
): Promise<Answer> {
  const request = new XMLHttpRequest();
  request.open('POST', access.url(path));
  request.setRequestHeader('Authorization', `Bearer ${access.key}`);
  request.upload.onprogress = ({ loaded, total }) => onprogress?.(loaded / total);
  signal.addEventListener('abort', () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(files);
  });

  signal.throwIfAborted();
  if (request.status === 0) throw unanswered();
  const response = new Response(request.responseText, { status: request.status });
  if (!response.ok) throw await refusal(response);
  return (await response.json()) as Answer;
}
