// The simulated server's protocol, as sim/wire defines it. A zero or empty field is left out.
import type { Schemas } from '../../api/client';

export type State = Pick<Schemas['ArenaAvatar'], 'x' | 'y' | 'health' | 'score' | 'shots' | 'inventory'>;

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

export interface Input {
  dx: number;
  dy: number;
  shoot?: boolean;
}

export interface Grant {
  token: string;
  serial?: number;
  lifetime_ms: number;
}

export interface Welcome extends Grant {
  type: 'welcome';
  session: string;
  match: string;
  slot: string;
  resumed?: boolean;
  timeout_ms: number;
  grace_ms: number | 'forever';
  tick?: number;
  state: State;
  live_state?: State;
  missed?: string[];
  omitted?: number;
  /** The last input that was applied. */
  seq?: number;
}

export type ServerMessage =
  | Welcome
  | ({ type: 'token' } & Grant)
  | { type: 'frame'; view: View }
  | { type: 'update'; view: Update }
  | { type: 'refused' | 'bye'; reason: string }
  | { type: 'pong' };

export type ClientMessage =
  | { type: 'join' | 'ping' | 'leave' }
  | { type: 'resume'; token: string }
  | { type: 'ack'; serial?: number }
  | ({ type: 'input'; seq: number } & Input);

export const pingsPerTimeout = 8;
