import type { Schemas } from '../../api/client';

export type View = Schemas['ArenaView'];

/** Only the players who have changed, and no pickups if they have not. */
type Update = Omit<View, 'pickups'> & { pickups: View['pickups'] | null };

export function updated(view: View, update: Update): View {
  return {
    ...update,
    players: view.players.map((old) => update.players.find(({ id }) => id === old.id) ?? old),
    pickups: update.pickups ?? view.pickups,
  };
}
