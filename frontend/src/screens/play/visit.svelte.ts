import { Recorder } from '../../../../app/kit/recorder';
import { access } from '../../api/access.svelte';
import { api, body } from '../../api/client';
import { Game } from './game.svelte';

const newRecorder = () => new Recorder({ url: access.url('/'), key: access.key, source: 'sim' });

/** A person's time on the Play screen: one game at a time, each under a name that was free. */
export class Visit {
  game = $state.raw<Game>();

  // One exists between games too, to send the reports that could not go at once.
  #recorder = newRecorder();
  #token: string | undefined; // of the last slot, which shows the server that it is this person's
  #departures = 0;

  /** Throws an ApiError, with status 409 if someone else has the name and `takeOver` is false. */
  async join(player: string, takeOver: boolean) {
    const departures = this.#departures;
    await this.#freeName(player, takeOver);
    // Left to itself, the server would open a new match, since the bots fill theirs.
    const { items } = await body(
      api.GET('/api/v1/sources/{source}/matches', { params: { path: { source: 'sim' } } }),
    );
    const match = items.find(({ connected }) => connected > 0)?.id ?? '';
    if (departures === this.#departures) this.game = new Game(player, this.#recorder, match);
  }

  /** Whoever joins next reports with a new recorder, which knows no drop of this player's. */
  leave() {
    this.close();
    this.#recorder = newRecorder();
  }

  /** Leaves for good. */
  close() {
    this.#departures++;
    this.#recorder.close();
    if (!this.game) return;
    this.game.leave();
    // The game's own goodbye gets nowhere during a drop. If this fails too, the next join tries again.
    this.#freeName(this.game.player, false).catch(() => undefined);
    this.game = undefined;
  }

  async #freeName(player: string, takeOver: boolean) {
    this.#token = this.game?.welcome?.token ?? this.#token;
    await api.POST('/api/v1/sources/sim/free-name', {
      body: { player, token: this.#token, take_over: takeOver },
      keepalive: true, // the page may be closing
    });
  }
}
