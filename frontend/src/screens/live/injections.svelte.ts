import { access } from '../../api/access.svelte';
import { api, body, type Schemas } from '../../api/client';
import { load, type Load } from '../../api/load.svelte';
import { poll } from '../../api/poll.svelte';
import { sources } from '../../shell/sources.svelte';

export type FaultRequest = Omit<Schemas['FaultRequest'], 'player' | 'match'>;

/** An action that injected a fault, with what the server says has come of it. */
export type Injected = Schemas['ActionWithResult'] & { fault_id: string; result: Schemas['HubFaultResult'] };

export const isInjected = (action: Schemas['ActionWithResult']): action is Injected => Boolean(action.result);

/** How long a finished result stays beside its button. Activity keeps it after that. */
const shownForMs = 3_600_000;

/** The faults that anyone has lately given one player or match, kept fresh while the calling component lives. */
export class Injections {
  readonly actions: Load<Injected[]>;
  readonly target: { player?: string; match?: string };
  #path = { source: sources.name };
  #now: () => number;

  constructor(target: Injections['target'], now: () => number) {
    this.target = target;
    this.#now = now;
    this.actions = load(async (signal) => {
      const params = { path: this.#path, query: { ...target, limit: 40 } };
      const { items } = await body(api.GET('/api/v1/sources/{source}/actions', { params, signal }));
      return items.filter(isInjected);
    });
    poll(this.actions, 3000);
    poll(
      this.actions,
      400,
      () => !this.actions.error && this.#all.some(({ result }) => result.state !== 'over'),
    );
  }

  get #all(): Injected[] {
    return this.actions.data ?? [];
  }

  /** The server's clock. */
  get now(): number {
    return this.#now();
  }

  /** Of the faults that fit, all that are unfinished, and this person's own latest. */
  shown(fits: (fault: Injected) => boolean): Injected[] {
    const fitting = this.#all.filter(fits);
    const own = fitting.find(({ author }) => author === access.me?.name);
    return fitting.filter(
      (fault) =>
        fault.result.state !== 'over' || (fault === own && this.now - Date.parse(fault.at) < shownForMs),
    );
  }

  /** Whether a report is of a drop that a fault still keeps open. */
  keepsOpen(report: string): boolean {
    return this.#all.some(({ result }) =>
      result.drops.some((drop) => drop.report === report && drop.state === 'open'),
    );
  }

  async inject(fault: FaultRequest): Promise<void> {
    const params = { path: this.#path };
    await api.POST('/api/v1/sources/{source}/faults', { params, body: { ...this.target, ...fault } });
    this.actions.reload();
  }
}
