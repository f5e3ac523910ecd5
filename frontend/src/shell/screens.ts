import type { LucideIcon } from '@lucide/svelte';
import Activity from '@lucide/svelte/icons/activity';
import Bell from '@lucide/svelte/icons/bell';
import FlaskConical from '@lucide/svelte/icons/flask-conical';
import Gamepad2 from '@lucide/svelte/icons/gamepad-2';
import Inbox from '@lucide/svelte/icons/inbox';
import Plug from '@lucide/svelte/icons/plug';
import Settings from '@lucide/svelte/icons/settings';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import Timer from '@lucide/svelte/icons/timer';
import type { Component } from 'svelte';
import { send } from '../api/client';
import AlertCount from '../screens/alerts/AlertCount.svelte';

export interface Screen {
  /** The first segment of its address. */
  path: string;
  load: () => Promise<{ default: Component }>;
  /** Its entry in the sidebar. */
  nav?: { title: string; icon: LucideIcon; badge?: Component };
  /** For a screen with no entry, the path of the entry to mark while it shows. */
  under?: string;
}

/** Every screen, in the order of the sidebar. The first is the home screen. */
// prettier-ignore
export const screens: Screen[] = [
  { path: 'live', nav: { title: 'Live', icon: Activity }, load: () => import('../screens/live/Live.svelte') },
  { path: 'inbox', nav: { title: 'Inbox', icon: Inbox }, load: () => import('../screens/inbox/Inbox.svelte') },
  { path: 'tune', nav: { title: 'Tune', icon: SlidersHorizontal }, load: () => import('../screens/tune/Tune.svelte') },
  { path: 'issues', under: 'inbox', load: () => import('../screens/issue/IssuePage.svelte') },
  { path: 'reports', under: 'inbox', load: () => import('../screens/report/ReportPage.svelte') },
  { path: 'lab', nav: { title: 'Lab', icon: FlaskConical }, load: () => import('../screens/lab/Lab.svelte') },
  { path: 'reproduce', under: 'lab', load: () => import('../screens/lab/Reproduction.svelte') },
  { path: 'policy', nav: { title: 'Policy', icon: Timer }, load: () => import('../screens/policy/Policy.svelte') },
  { path: 'alerts', nav: { title: 'Alerts', icon: Bell, badge: AlertCount }, load: () => import('../screens/alerts/Alerts.svelte') },
  { path: 'play', nav: { title: 'Play', icon: Gamepad2 }, load: () => import('../screens/play/Play.svelte') },
  { path: 'connect', nav: { title: 'Connect', icon: Plug }, load: () => import('../screens/connect/Connect.svelte') },
  { path: 'settings', nav: { title: 'Settings', icon: Settings }, load: () => import('../screens/settings/Settings.svelte') },
];

/** A browser remembers an import that failed until the page is loaded again. */
let importFailed = false;

/** Fetches a screen's code. If that failed while Rejoin was down, the page reloads once it is back. */
export async function fetchScreen(screen: Screen): ReturnType<Screen['load']> {
  try {
    return await screen.load();
  } catch (error) {
    const failedBefore = importFailed;
    importFailed = true;
    await send(new Request('boot.json'));
    if (failedBefore) location.reload();
    throw error;
  }
}

/** Fetches the sidebar's screens one at a time, so that a click on one waits only for its data. */
export async function preloadScreens(): Promise<void> {
  for (const { nav, load } of screens) {
    if (nav) await load().catch(() => (importFailed = true));
  }
}
