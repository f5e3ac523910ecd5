import { api, openSocket, type Schemas } from '../../api/client';

const tickMs = 100;
/** The server speaks at least once a second. */
const deadAfterMs = 5000;
const longestBackoffMs = 4000;

/** The server's pushes for the view on screen, over a socket that reopens by itself. */
export class Feed {
  counts = $state.raw<Schemas['LiveFrame']['counts']>();
  rows = $state.raw<Schemas['LiveRows']>();
  selection = $state.raw<Schemas['LiveSelection']>();
  arena = $state.raw<Schemas['ArenaView']>();
  /** The server's clock, in Unix milliseconds. It stands still while the link is lost. */
  now = $state(Date.now());
  lost = $state(false);

  #path: string;
  #view = '';
  #socket: WebSocket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #skew = 0;

  /** Follows a source for as long as the calling component lives. */
  constructor(source: string, view: () => Schemas['LiveView']) {
    this.#path = `/api/v1/sources/${encodeURIComponent(source)}/live`;

    $effect(() => {
      const next = JSON.stringify(view());
      if (next === this.#view) return;
      this.#view = next;
      if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(next);
    });

    $effect(() => {
      this.#open();
      const clock = setInterval(() => {
        if (!this.lost) this.now = Date.now() + this.#skew;
      }, tickMs);
      return () => {
        clearInterval(clock);
        this.#hangUp();
      };
    });
  }

  #open() {
    const socket = (this.#socket = openSocket(this.#path));
    socket.onopen = () => socket.send(this.#view);
    socket.onmessage = ({ data }: MessageEvent<string>) =>
      this.#receive(JSON.parse(data) as Schemas['LiveFrame']);
    socket.onclose = () => this.#lose();
    this.#after(deadAfterMs, () => this.#lose());
  }

  #receive({ now, counts, rows, selection, arena }: Schemas['LiveFrame']) {
    this.now = Date.parse(now);
    this.#skew = this.now - Date.now();
    this.#failures = 0;
    this.lost = false;
    if (selection && selection.match?.id !== this.selection?.match?.id) this.arena = undefined;
    this.counts = counts ?? this.counts;
    this.rows = rows ?? this.rows;
    this.selection = selection ?? this.selection;
    this.arena = arena ?? this.arena;
    this.#after(deadAfterMs, () => this.#lose());
  }

  #lose() {
    this.#hangUp();
    this.lost = true;
    // A socket cannot tell why it was refused. If the key was revoked, this call signs the console out.
    api.GET('/api/v1/me').catch(() => undefined);
    const backoff = Math.min(250 * 2 ** this.#failures++, longestBackoffMs);
    this.#after(backoff * (0.5 + Math.random() / 2), () => this.#open());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #after(ms: number, then: () => void) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }
}
