import type { LucideIcon } from '@lucide/svelte';
import Activity from '@lucide/svelte/icons/activity';
import type { Component } from 'svelte';

export interface Screen {
  /** The first segment of its address. */
  path: string;
  load: () => Promise<{ default: Component }>;
  /** Its entry in the sidebar. */
  nav?: { title: string; icon: LucideIcon };
  /** For a screen with no entry, the path of the entry to mark while it shows. */
  under?: string;
}

/** Every screen, in the order of the sidebar. The first is the home screen. */
// prettier-ignore
export const screens: Screen[] = [
  { path: 'live', nav: { title: 'Live', icon: Activity }, load: () => import('../screens/live/Live.svelte') },
];
