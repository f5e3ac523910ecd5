import type { Schemas } from '../../api/client';
import { ApiError } from '../../api/errors';
import { upload } from '../../api/upload';

/** What settles how files are read, where they leave it open. Empty leaves it so. */
export interface Choices {
  format: string;
  date: string;
  zone: string;
  date_order: '' | 'dmy' | 'mdy';
  decimal: '' | 'point' | 'comma';
}

/** The choices, and a format file of the studio's own. */
export interface Reading {
  choices: Choices;
  formatFile: File | undefined;
}

/** A file with how it would be read, or why it cannot be. */
export interface Previewed {
  file: File;
  preview?: Schemas['LogsPreview'];
  error?: Error;
}

export const isFormatFile = (file: File) => /\.ya?ml$/i.test(file.name);

export function formOf({ formatFile }: Reading, files: File[], firstBytes?: number): FormData {
  const form = new FormData();
  if (formatFile) form.append('format', formatFile);
  for (const file of files) form.append('file', file.slice(0, firstBytes), file.name);
  return form;
}

export const queryOf = ({ choices }: Reading) => new URLSearchParams({ ...choices }).toString();

const mebibyte = 1 << 20;

/** Sends the start of a file. A server may log a lot before its first player, so a failure is tried with more. */
export async function previewOf(file: File, reading: Reading, signal: AbortSignal): Promise<Previewed> {
  const send = (bytes: number) =>
    upload<Schemas['LogsPreview']>(
      `/api/v1/imports/preview?${queryOf(reading)}`,
      formOf(reading, [file], bytes),
      { signal },
    );
  try {
    const preview = await send(mebibyte).catch((error: unknown) => {
      if (file.size <= mebibyte || signal.aborted) throw error;
      return send(17 * mebibyte);
    });
    return { file, preview };
  } catch (error) {
    if (error instanceof ApiError && error.temporary) throw error; // no fault of the file's
    return { file, error: error as Error };
  }
}

/** Each file of reports is imported alone. Logs go together, oldest first, as a session may span two. */
export function inGroups(all: Previewed[]): Previewed[][] {
  const isLog = ({ preview }: Previewed) => preview?.holds === 'events';
  const start = ({ preview }: Previewed) => Date.parse(preview?.events?.[0]?.at ?? '') || 0;
  const logs = all.filter(isLog).sort((a, b) => start(a) - start(b));
  return [...all.filter((one) => !isLog(one)).map((one) => [one]), ...(logs.length > 0 ? [logs] : [])];
}
