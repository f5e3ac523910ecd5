<script lang="ts">
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import { listCases } from './cases';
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

  const found = load(async (signal) => {
    if (id === 'new') return { title: 'A new case', yaml: template, opening: 'scenario' as const };
    const item = (await listCases(signal)).find((item) => item.id === id);
    if (!item) throw new Error('There is no such case. It may have been deleted.');
    const saved = item.group === 'saved' ? id : undefined;
    return { title: item.name, yaml: item.yaml, saved, opening: 'replay' as const };
  });
</script>

{#if found.data}
  <Workbench {...found.data} {parent} />
{:else}
  <Pending title="Case" {parent} doing="Loading" error={found.error} />
{/if}
