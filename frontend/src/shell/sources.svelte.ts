import { api, body, type Schemas } from '../api/client';
import { route } from './route.svelte';

export type Source = Schemas['InboxSource'];

/** The sources, and which of them the address names. */
class Sources {
  all = $state.raw<Source[]>([]);

  readonly name = $derived(route.param('source') || (this.all[0]?.name ?? 'sim'));
  /** Undefined if the address names a source that does not exist. */
  readonly current = $derived(this.all.find((source) => source.name === this.name));

  /** Moves to the source of what is on show, since a link to it may have named another or none. */
  follow(name: string | undefined) {
    if (name && name !== this.name) route.set({ source: name });
  }

  /** Call it after adding or removing a source. */
  async refresh(): Promise<void> {
    this.all = (await body(api.GET('/api/v1/sources'))).items;
  }
}

export const sources = new Sources();
