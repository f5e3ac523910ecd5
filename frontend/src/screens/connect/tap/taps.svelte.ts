import { untrack } from 'svelte';
import { api, body, type Schemas } from '../../../api/client';
import { load } from '../../../api/load.svelte';
import { poll } from '../../../api/poll.svelte';
import { sources } from '../../../shell/sources.svelte';

export type Tap = Schemas['TapsStatus'];
export type TapSettings = Schemas['TapRequest'];

const refreshMs = 1500;

/** What would set the tap up again as it is. It has no grace period, so it leaves the policy alone. */
export function settingsOf(tap: Tap): TapSettings {
  const { source, url, address, problem, devices, health, grace_ms, ...settings } = tap;
  return settings;
}

class Taps {
  all = $state.raw<Tap[]>([]);
  protocols = $state.raw<Schemas['OfferedProtocol'][]>([]);

  /** The tap of the source on show, if it has one. */
  readonly current = $derived(this.all.find((tap) => tap.source === sources.name));

  refresh = async (signal?: AbortSignal): Promise<Tap[]> => {
    if (this.protocols.length === 0) {
      this.protocols = (await body(api.GET('/api/v1/protocols', { signal }))).items;
    }
    this.all = (await body(api.GET('/api/v1/taps', { signal }))).items;
    return this.all;
  };

  /** Keeps the taps and their health fresh for as long as the calling component is mounted. */
  watch() {
    return poll(
      load((signal) => untrack(() => this.refresh(signal))),
      refreshMs,
    );
  }

  async save(source: string, settings: TapSettings): Promise<void> {
    await api.PUT('/api/v1/sources/{source}/tap', { params: { path: { source } }, body: settings });
    await Promise.all([this.refresh(), sources.refresh()]);
  }

  titleOf(protocol: string): string {
    return this.protocols.find(({ name }) => name === protocol)?.title ?? 'Your own format';
  }

  /** A new name shows at once here, though it reaches a player's attributes only at their next step. */
  deviceName({ attributes }: Schemas['Player']): string {
    return this.current?.devices.find(({ address }) => address === attributes?.address)?.name ?? '';
  }
}

export const taps = new Taps();
