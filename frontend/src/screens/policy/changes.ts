import type { Schemas } from '../../api/client';
import { formatDuration } from '../../ui/format';
import type { PolicyForm, Row } from './form';

export type Policy = Schemas['Policy'];
type Override = Schemas['Override'] | Row;

export const durations = [
  {
    field: 'grace_ms',
    label: 'Grace period',
    hint: 'How long a slot is held, from when the server notices the drop. “forever” is until the match ends.',
  },
  {
    field: 'heartbeat_timeout_ms',
    label: 'Heartbeat timeout',
    hint: 'The silence after which the server counts a link as lost.',
  },
  {
    field: 'token_lifetime_ms',
    label: 'Token lifetime',
    hint: 'How long a token is good, from when it was issued.',
  },
  {
    field: 'token_renew_ms',
    label: 'Token renewal',
    hint: 'How often a connected player gets a new token.',
  },
] as const;

function spellOverride(override: Override): string {
  const audience =
    'players' in override ? [override.players] : Object.entries(override.when).map((pair) => pair.join(':'));
  const terms = durations.flatMap(({ field, label }) =>
    override[field] ? `${label.toLowerCase()} ${formatDuration(override[field])}` : [],
  );
  return `${audience.join(' ')} (${[...terms, override.while_away].filter(Boolean).join(', ')})`;
}

/** Each difference between two policies, in a few words. */
export function changesBetween<Kind extends Policy | PolicyForm>(before: Kind, after: Kind): string[] {
  const changes = durations
    .filter(({ field }) => before[field] !== after[field])
    .map(
      ({ field, label }) =>
        `${label} ${formatDuration(before[field] ?? 0)} → ${formatDuration(after[field] ?? 0)}`,
    );
  if (before.while_away !== after.while_away) {
    changes.push(`While away ${before.while_away ?? ''} → ${after.while_away ?? ''}`);
  }

  const [had, has] = [before.overrides.map(spellOverride), after.overrides.map(spellOverride)];
  const overrides = [
    ...had.filter((override) => !has.includes(override)).map((override) => `Removed for ${override}`),
    ...has.filter((override) => !had.includes(override)).map((override) => `Added for ${override}`),
  ];
  if (overrides.length === 0 && had.join() !== has.join()) overrides.push('Overrides reordered');
  return [...changes, ...overrides];
}
