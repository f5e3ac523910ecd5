import { Action } from '../../api/action.svelte';
import type { Schemas } from '../../api/client';
import { upload } from '../../api/upload';
import { formatCount } from '../../ui/format';
import { formOf, queryOf, type Previewed, type Reading } from './reading';

/** The import of one file, or of the files of one log. Running it again adds only what is not yet stored. */
export class Job {
  /** From 0 to 1. A file is stored as it arrives, so the upload's progress is the import's. */
  progress = $state(0);
  result = $state.raw<Schemas['TransferResult']>();
  #controller = new AbortController();

  constructor(
    readonly files: Previewed[],
    readonly reading: Reading,
  ) {}

  get name(): string {
    const [first, ...rest] = this.files.map(({ file }) => file.name);
    return rest.length > 0 ? `${first} and ${rest.length} more` : (first ?? '');
  }

  readonly import = new Action(async (source: string, asNew: boolean) => {
    [this.progress, this.result, this.#controller] = [0, undefined, new AbortController()];
    const path = `/api/v1/sources/${encodeURIComponent(source)}/import?${queryOf(this.reading)}&as_new=${asNew}`;
    const files = this.files.map(({ file }) => file);
    this.result = await upload(path, formOf(this.reading, files), {
      onprogress: (share) => (this.progress = share),
      signal: this.#controller.signal,
    });
  });

  /** The result in words. */
  get summary(): string {
    const { holds, added = 0, replaced = 0, duplicates = 0, rejected = 0 } = this.result ?? {};
    return [
      `Added ${formatCount(added, holds === 'events' ? 'event' : 'report')}.`,
      replaced > 0 && `Replaced ${formatCount(replaced)} that it corrects.`,
      duplicates > 0 && `Skipped ${formatCount(duplicates)} already stored.`,
      rejected > 0 && `Left out ${formatCount(rejected, 'bad row')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  stop() {
    this.#controller.abort(
      new Error('Stopped. What was sent so far is stored; import it again for the rest.'),
    );
  }
}
