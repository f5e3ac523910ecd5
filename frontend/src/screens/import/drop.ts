import { untrack } from 'svelte';
import { on } from 'svelte/events';
import { access } from '../../api/access.svelte';
import { send } from '../../api/client';
import { route } from '../../shell/route.svelte';
import { toast, toastError } from '../../ui/toast.svelte';

type Taker = (files: File[]) => void;

/** A file that the Linux window took from a drop, and lets the page read once. */
interface Offered {
  id: string;
  name: string;
}

declare global {
  interface Window {
    /** Wails puts it in the desktop window's page. */
    runtime?: { EventsOn(name: 'files-dropped', listener: (files: Offered[]) => void): void };
  }
}

let taker: Taker | undefined;
let waiting: File[] | undefined;

/** Takes the files that are dropped anywhere on the page. It gives the way to stop. */
export function onFilesDropped(take: Taker): () => void {
  taker = take;
  untrack(handOver);
  return () => {
    if (taker === take) taker = undefined;
  };
}

function handOver() {
  if (!taker || !waiting) return;
  taker(waiting);
  waiting = undefined;
}

function receive(files: File[]) {
  if (files.length === 0) return;
  waiting = files;
  if (!taker) route.go(route.href('/inbox'));
  handOver();
}

async function read({ id, name }: Offered): Promise<File> {
  const response = await send(new Request(`dropped/${id}`));
  return new File([await response.blob()], name);
}

/** Leads every dropped file to Import. Left alone, a browser would leave the console to show the file. */
export function watchForDrops(): void {
  const claim = (event: DragEvent) => {
    const types = event.dataTransfer?.types ?? [];
    // To the Linux window's page, a file looks like a link.
    if (!types.includes('Files') && !(access.inWindow && types.includes('text/uri-list'))) return;
    event.preventDefault();
    if (event.type === 'drop') receive([...(event.dataTransfer?.files ?? [])]);
  };
  // WebKit goes by the answer to dragenter if the drop comes before a dragover.
  for (const type of ['dragenter', 'dragover', 'drop'] as const) on(window, type, claim);
  window.runtime?.EventsOn('files-dropped', (files) => {
    const slow = setTimeout(
      () => toast('Reading the files. A large one opens sooner if you choose it in Import.'),
      2000,
    );
    Promise.all(files.map(read))
      .finally(() => clearTimeout(slow))
      .then(receive, toastError);
  });
}
