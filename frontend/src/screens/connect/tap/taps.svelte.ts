import { api, body, type Schemas } from '../../../api/client';
import { sources } from '../../../shell/sources.svelte';

export type Tap = Schemas['TapsStatus'];
export type Protocol = Tap['protocol'];

export const protocols: Record<Protocol, { label: string; hint: string; upstream: string }> = {
  colyseus: { label: 'Colyseus', hint: 'Versions 0.17 and 0.18.', upstream: 'ws://127.0.0.1:2567' },
  socketio: { label: 'Socket.IO', hint: 'Version 4, polling included.', upstream: 'http://127.0.0.1:3000' },
  generic: {
    label: 'Any WebSocket',
    hint: 'Sees who connects and how each end closes, but not what they say.',
    upstream: 'ws://127.0.0.1:8080',
  },
  udp: {
    label: 'UDP',
    hint: 'For Unity, Unreal and Godot games. Each client address is a player.',
    upstream: 'udp://127.0.0.1:7777',
  },
  rejoin: { label: 'Rejoin', hint: 'The simulated server’s own protocol.', upstream: 'ws://127.0.0.1:7421' },
};

class Taps {
  all = $state.raw<Tap[]>([]);

  /** The tap of the source on show, if it has one. */
  readonly current = $derived(this.all.find((tap) => tap.source === sources.name));

  refresh = async (signal?: AbortSignal): Promise<Tap[]> => {
    this.all = (await body(api.GET('/api/v1/taps', { signal }))).items;
    return this.all;
  };

  /** A new name shows at once here, though it reaches a player's attributes only at their next step. */
  deviceName({ attributes }: Schemas['Player']): string {
    return this.current?.devices.find(({ address }) => address === attributes?.address)?.name ?? '';
  }
}

export const taps = new Taps();
