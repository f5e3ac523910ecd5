<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { formatName } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Switch from '../../ui/Switch.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { plantBugs } from './plantBugs';

  let { match, planted }: { match: string; planted: string[] } = $props();

  const bugs = load((signal) => body(api.GET('/api/v1/sources/sim/bugs', { signal })));

  // It runs ahead of the feed, so that two quick switches both count.
  const confirmed = $derived(JSON.stringify({ match, planted }));
  let wanted = $derived((JSON.parse(confirmed) as { planted: string[] }).planted);

  function plant(bug: string, on: boolean) {
    wanted = on ? [...wanted, bug] : wanted.filter((other) => other !== bug);
    plantBugs(match, wanted).catch((error: unknown) => {
      wanted = planted;
      toastError(error as Error);
    });
  }
</script>

<p class="small muted">Each switch makes the server of match {match} commit one mistake.</p>
<Loaded from={bugs}>
  {#snippet children({ items })}
    {#each items as { name, description, shown_by } (name)}
      <Switch
        label={formatName(name)}
        hint="It {description}. Show it with {formatName(shown_by)}."
        denied={access.denied('test')}
        bind:checked={() => wanted.includes(name), (on) => plant(name, on)}
      />
    {/each}
  {/snippet}
</Loaded>
