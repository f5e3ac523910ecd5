import { on } from 'svelte/events';

/** Takes the files that are dropped anywhere on the page. It gives the way to stop. */
export function onFilesDropped(take: (files: File[]) => void): () => void {
  const claim = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault(); // or the browser would leave the console to show the file
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  };
  const stops = [on(window, 'dragover', claim), on(window, 'drop', claim)];
  return () => stops.forEach((stop) => stop());
}
