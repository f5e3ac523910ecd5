import { createContext } from 'svelte';

/** Opens "Report this drop" for a capture. The screen holds the dialog, so it outlasts what opened it. */
export const [getReportDrop, setReportDrop] = createContext<(capture: string) => void>();
