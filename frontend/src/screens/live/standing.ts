import type { Schemas } from '../../api/client';
import { formatCountdown, formatDuration, formatName } from '../../ui/format';

/** How long a step stays beside the status after it happens. */
const stepShownMs = 4000;

/** The one figure or step that matters most about a player now. */
export function standing(player: Schemas['Player'], now: number): string {
  if (player.duplicate_since) {
    const overlap = Math.max(now - Date.parse(player.duplicate_since), 0);
    return `for ${formatDuration(Math.round(overlap / 100) * 100)}`;
  }
  if (player.grace_ends_at) return `${formatCountdown(Date.parse(player.grace_ends_at) - now)} of grace`;
  if (player.held_forever) return 'Held until the match ends';

  const last = player.steps.at(-1);
  if (!last) return '';
  if (player.status === 'gone') return formatName(last.reason ?? last.step);
  if (player.status === 'away' && player.sessions.at(-1)?.ghost) return 'Not yet noticed';
  return player.status === 'away' || now - Date.parse(last.at) < stepShownMs ? formatName(last.step) : '';
}
