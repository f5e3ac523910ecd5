<script lang="ts">
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import type { Original } from './bench.svelte';
  import { getCase } from './cases';
  import Pending from './Pending.svelte';
  import Workbench from './Workbench.svelte';

  let { id }: { id: string } = $props();

  const template = `name: A new case
policy: {grace: 30s, token_lifetime: 5m}
bugs: []  # such as keep_old_session or restore_held_state
players: [ana, ben]
steps:
  # Faults include cut, half_open, blackhole, suspend, lose_reply, kick and crash.
  - {at: 5s, player: ana, fault: cut, for: 10s}
expect:
  ana: {outcome: resumed}
`;

  const parent = $derived({ label: 'Lab', href: route.href('/lab') });

  const found = load<Original & { name?: string }>((signal) =>
    id === 'new' ? Promise.resolve({ name: 'A new case', yaml: template }) : getCase(id, signal),
  );
</script>

{#if found.data}
  <Workbench
    title={found.data.name ?? 'Case'}
    {parent}
    draftName="case {id}"
    bind:original={found.data}
    opening={id === 'new' ? 'scenario' : 'replay'}
  />
{:else}
  <Pending title="Case" {parent} doing="Loading" error={found.error} />
{/if}
