import type { Schemas } from '../../api/client';
import { formatDuration } from '../../ui/format';
import type { Fault } from './trials.svelte';

export interface Recipe {
  name: string;
  /** What it does, and what to watch for. */
  description: string;
  fault: Fault;
  bugs: string[];
}

/** The policy as it applies to a player, by the rule of reconnect.Policy.For. */
function termsFor(policy: Schemas['Policy'], attributes: Record<string, unknown>) {
  const holds = ([name, value]: [string, string]) =>
    String(attributes[name]).toLowerCase() === value.toLowerCase();
  return { ...policy, ...policy.overrides.find(({ when }) => Object.entries(when).every(holds)) };
}

/** The recipes, timed to fit the terms of the player that they will be used on. */
export function recipesFor(policy: Schemas['Policy'], attributes: Record<string, unknown> = {}): Recipe[] {
  const { grace_ms: grace = 0, heartbeat_timeout_ms: timeout = 0 } = termsFor(policy, attributes);
  const margin = Math.min(2000, Math.round(grace / 2));
  const [inside, outside, long] = [grace - margin, grace + margin, Math.min(10_000, grace - margin)];

  return [
    {
      name: 'Back just inside the grace period',
      description: `Cuts for ${formatDuration(inside)}. Watch the countdown almost run out, and the player resume.`,
      fault: { fault: 'cut', for_ms: inside },
      bugs: [],
    },
    {
      name: 'Back just outside it',
      description: `Cuts for ${formatDuration(outside)}. Watch the slot go ${formatDuration(margin)} before the player is back and refused.`,
      fault: { fault: 'cut', for_ms: outside },
      bugs: [],
    },
    {
      name: 'Force a duplicate',
      description:
        'Plants keep_old_session and leaves the link half open. Watch for two bars at once, and a ghost.',
      fault: { fault: 'half_open', for_ms: Math.ceil(Math.min(2000, timeout / 4)) },
      bugs: ['keep_old_session'],
    },
    {
      name: 'Expired token',
      description:
        'Cuts with a token about to expire. Watch the resume be refused while the slot is still held.',
      fault: { fault: 'expired_token', for_ms: margin },
      bugs: [],
    },
    {
      name: 'Long gap with a stale restore',
      description: `Plants restore_held_state and cuts for ${formatDuration(long)}. Watch the points earned meanwhile go missing in the report.`,
      fault: { fault: 'cut', for_ms: long },
      bugs: ['restore_held_state'],
    },
    {
      name: 'Server crash',
      description:
        'The server loses the match for 3 s. Watch everyone drop at once, and each resume be refused.',
      fault: { fault: 'crash', for_ms: 3000 },
      bugs: [],
    },
  ];
}
