import { SvelteMap } from 'svelte/reactivity';
import { api, body, type Schemas } from '../../api/client';
import { sources } from '../../shell/sources.svelte';

export type Fault = Omit<Schemas['FaultRequest'], 'player' | 'match'>;

/** What is selected, and what has lately happened to it. */
interface Subject {
  player: Schemas['Player'] | undefined;
  match: Schemas['LiveMatch'] | undefined;
  captures: Schemas['LiveCapture'][];
  now: number;
}

/** A press of a fault's or a recipe's button. It has neither `injected` nor `error` while the request is out. */
export interface FaultRun {
  fault: Fault;
  injected?: Schemas['Injection'];
  error?: Error;
}

const mostRemembered = 100;

export async function plantBugs(match: string, bugs: string[]): Promise<void> {
  await api.PUT('/api/v1/sources/sim/matches/{match}/bugs', { params: { path: { match } }, body: { bugs } });
}

/** The latest press of each button, kept apart for each player and match. */
export class FaultRuns {
  #runs = new SvelteMap<string, FaultRun>();
  #subject: () => Subject;

  constructor(subject: () => Subject) {
    this.#subject = subject;
  }

  get subject(): Subject {
    return this.#subject();
  }

  get #target() {
    const { player, match } = this.subject;
    return player ? { player: player.id } : { match: match?.id };
  }

  #key(button: string): string {
    return JSON.stringify([this.#target, button]);
  }

  of(button: string): FaultRun | undefined {
    return this.#runs.get(this.#key(button));
  }

  /** Injects a fault. Given `bugs`, it first makes them the match's only ones. */
  async start(button: string, fault: Fault, bugs?: string[]): Promise<void> {
    const [key, target, { match }] = [this.#key(button), this.#target, this.subject];
    const params = { path: { source: sources.name } };
    for (const stale of [...this.#runs.keys()].slice(0, -mostRemembered)) this.#runs.delete(stale);
    this.#runs.set(key, { fault });
    try {
      if (bugs && match) await plantBugs(match.id, bugs);
      const injected = await body(
        api.POST('/api/v1/sources/{source}/faults', { params, body: { ...target, ...fault } }),
      );
      this.#runs.set(key, { fault, injected });
    } catch (error) {
      this.#runs.set(key, { fault, error: error as Error });
    }
  }
}

/** For each player that a run reached, the first drop it caused. */
export function capturesOf(
  { fault, injected }: FaultRun,
  newestFirst: Subject['captures'],
): Subject['captures'] {
  if (!injected) return [];
  const caused = newestFirst.filter(
    (capture) => capture.fault === fault.fault && Date.parse(capture.at) >= Date.parse(injected.at),
  );
  return caused.filter((capture) => capture === caused.findLast(({ player }) => player === capture.player));
}
