import type { LucideIcon } from '@lucide/svelte';
import Ban from '@lucide/svelte/icons/ban';
import Bug from '@lucide/svelte/icons/bug';
import CircleCheck from '@lucide/svelte/icons/circle-check';
import CircleDashed from '@lucide/svelte/icons/circle-dashed';
import CircleMinus from '@lucide/svelte/icons/circle-minus';
import CirclePause from '@lucide/svelte/icons/circle-pause';
import CircleQuestionMark from '@lucide/svelte/icons/circle-question-mark';
import CircleStop from '@lucide/svelte/icons/circle-stop';
import CircleX from '@lucide/svelte/icons/circle-x';
import Copy from '@lucide/svelte/icons/copy';
import Eye from '@lucide/svelte/icons/eye';
import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
import ServerCrash from '@lucide/svelte/icons/server-crash';
import ShieldCheck from '@lucide/svelte/icons/shield-check';
import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
import UserX from '@lucide/svelte/icons/user-x';
import Wifi from '@lucide/svelte/icons/wifi';
import WifiOff from '@lucide/svelte/icons/wifi-off';
import type { Tone } from './tone';

interface Look {
  tone: Tone;
  icon: LucideIcon;
}

const looks = new Map<string, Look>([
  ['connected', { tone: 'good', icon: Wifi }],
  ['away', { tone: 'warn', icon: WifiOff }],
  ['gone', { tone: 'neutral', icon: UserX }],
  ['duplicate', { tone: 'bad', icon: Copy }],

  ['bug', { tone: 'bad', icon: Bug }],
  ['outage', { tone: 'bad', icon: ServerCrash }],
  ['tuning', { tone: 'warn', icon: SlidersHorizontal }],
  ['review', { tone: 'accent', icon: Eye }],
  ['intended', { tone: 'neutral', icon: ShieldCheck }],

  ['resumed', { tone: 'good', icon: CircleCheck }],
  ['returned', { tone: 'neutral', icon: CircleQuestionMark }],
  ['stuck', { tone: 'bad', icon: CirclePause }],
  ['refused', { tone: 'bad', icon: Ban }],
  ['started_over', { tone: 'warn', icon: RotateCcw }],
  ['never_returned', { tone: 'neutral', icon: UserX }],
  ['ended', { tone: 'neutral', icon: CircleStop }],
  ['no_drop', { tone: 'neutral', icon: CircleMinus }],

  ['kept', { tone: 'good', icon: CircleCheck }],
  ['broken', { tone: 'bad', icon: CircleX }],

  ['passed', { tone: 'good', icon: CircleCheck }],
  ['failed', { tone: 'bad', icon: CircleX }],
]);

/** The colour and icon of a player's status, a finding's class, a drop's outcome, a promise's standing or a run's verdict. */
export function lookOf(state: string): Look {
  return looks.get(state) ?? { tone: 'neutral', icon: CircleDashed };
}
