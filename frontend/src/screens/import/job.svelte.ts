import { Action } from '../../api/action.svelte';
import type { Schemas } from '../../api/client';
import { upload } from '../../api/upload';
import { formatCount } from '../../ui/format';

/** What settles a date or a number that could be read two ways. Empty leaves it open. */
export interface Locale {
  date_order: '' | 'dmy' | 'mdy';
  decimal: '' | 'point' | 'comma';
}

/** The import of one file. Running it again adds only the rows that are not yet stored. */
export class Job {
  /** From 0 to 1. The file is stored as it arrives, so the upload's progress is the import's. */
  progress = $state(0);
  result = $state.raw<Schemas['TransferResult']>();
  #controller = new AbortController();

  constructor(readonly file: File) {}

  readonly import = new Action(async (source: string, { date_order, decimal }: Locale) => {
    [this.progress, this.result, this.#controller] = [0, undefined, new AbortController()];
    const path = `/api/v1/sources/${encodeURIComponent(source)}/import?date_order=${date_order}&decimal=${decimal}`;
    this.result = await upload(path, this.file, {
      onprogress: (share) => (this.progress = share),
      signal: this.#controller.signal,
    });
  });

  /** The result in words. */
  get summary(): string {
    const { added = 0, duplicates = 0, rejected = 0 } = this.result ?? {};
    return [
      `Added ${formatCount(added, 'report')}.`,
      duplicates > 0 && `Skipped ${formatCount(duplicates)} already stored.`,
      rejected > 0 && `Left out ${formatCount(rejected, 'bad row')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  stop() {
    this.#controller.abort(
      new Error('Stopped. The rows sent so far are stored; import it again for the rest.'),
    );
  }
}
