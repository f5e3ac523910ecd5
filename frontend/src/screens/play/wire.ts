// The simulated server's protocol, as sim/wire defines it. A zero or empty field is left out.
import type { Schemas } from '../../api/client';

export type State = Pick<Schemas['ArenaAvatar'], 'x' | 'y' | 'health' | 'score' | 'shots' | 'inventory'>;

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
  resumed?: boolean;
  timeout_ms: number;
  grace_ms: number;
  tick?: number;
  state: State;
  missed?: string[];
  omitted?: number;
  /** The last input that was applied. */
  seq?: number;
}

export type ServerMessage =
  | Welcome
  | ({ type: 'token' } & Grant)
  | { type: 'frame'; view: Schemas['ArenaView'] }
  | { type: 'refused' | 'bye'; reason: string }
  | { type: 'pong' };

export type ClientMessage =
  | { type: 'join' | 'ping' | 'leave' }
  | { type: 'resume'; token: string }
  | { type: 'ack'; serial?: number }
  | ({ type: 'input'; seq: number } & Input);

export const pingsPerTimeout = 8;
