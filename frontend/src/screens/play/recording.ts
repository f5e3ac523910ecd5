import type { Recorder } from '../../../../app/kit/recorder';
import type { Message, State } from './rules';
import type { View } from './updates';

/** Tells a recorder what one client sees, as a studio's game would. */
export class Recording {
  readonly #recorder: Recorder;
  readonly #player: string;
  #welcome: Message | undefined;
  #token: string | undefined;
  #tick = 0;
  #confirmed = 0; // the last input that this session has seen applied

  constructor(recorder: Recorder, player: string) {
    this.#recorder = recorder;
    this.#player = player;
    recorder.identify({ player });
  }

  sent({ seq }: Message) {
    if (seq) this.#recorder.acted();
  }

  received(message: Message) {
    const { type, reason, view } = message;
    const session = this.#welcome?.session;
    // Only an answer proves that a resume reached the server.
    if (this.#token && (type === 'welcome' || type === 'refused')) {
      this.#recorder.record('attempted', { session: message.session, token: this.#token });
    }
    if (view) this.#see(view);
    else if (type === 'welcome') this.#welcomed(message);
    else if (type === 'token') this.#recorder.record('token_issued', { session, token: this.#keep(message) });
    else if (type === 'refused' && this.#token) this.#recorder.record('refused', { reason });
    else if (type === 'bye') this.#recorder.record('closed', { session, reason });
  }

  dropped(heardAt: number, state: State | undefined) {
    const session = this.#welcome?.session;
    this.#recorder.record('dropped', { at: heardAt, session, tick: this.#tick, state });
    this.#recorder.record('detected', { session });
  }

  gaveUp() {
    if (this.#token) this.#recorder.record('gave_up');
  }

  #welcomed(welcome: Message) {
    const { session, match, slot, tick = 0, state, live_state, grace_ms, lifetime_ms, seq = 0 } = welcome;
    [this.#welcome, this.#tick, this.#confirmed] = [welcome, tick, seq];
    this.#recorder.identify({ match, policy: { grace_ms, token_lifetime_ms: lifetime_ms } });
    const token = this.#keep(welcome);
    if (welcome.resumed) {
      this.#recorder.record('accepted', { session, slot, token });
      this.#recorder.record('restored', { session, tick, state, live_state });
      this.#recorder.record('synced', { session });
    } else {
      this.#recorder.record('joined', { session, slot, token });
    }
  }

  #keep({ token = '', lifetime_ms = 0 }: Message) {
    this.#token = token;
    return { value: token, issued_at: Date.now(), expires_at: Date.now() + lifetime_ms };
  }

  #see({ tick, players }: View) {
    const own = players.find(({ id }) => id === this.#player);
    if (!own) return;
    this.#tick = tick;
    if (own.seq <= this.#confirmed) return;
    this.#confirmed = own.seq;
    const { session, slot } = this.#welcome ?? {};
    const count = own.seq + (own.surplus ?? 0);
    this.#recorder.record('playing', { session, slot, seq: own.seq, count, by: 'server' });
  }
}
