<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Light from './Light.svelte';
  import Step from './Step.svelte';
  import Steps from './Steps.svelte';
  import { taps } from './tap/taps.svelte';
  import TapSetup from './tap/TapSetup.svelte';
  import type { Way } from './ways';

  let { way, intake }: { way: Way; intake: Schemas['InboxIntake'] | undefined } = $props();

  // An event from before the tap last started says nothing of whether it works now.
  const health = $derived(taps.current?.health);
  const working = $derived(health?.joined && !health.upstream_error ? intake : undefined);
</script>

<Steps>
  <Step title="Tell it where your server is" done={taps.all.length > 0}><TapSetup /></Step>
  <Step title="Point a build at the tap" done={working !== undefined}>
    <p class="muted">Give the game the tap's address in place of your server's, and join a match.</p>
    {#if health && (working ?? !health.problem)}<Light {way} intake={working} />{/if}
  </Step>
  <Step title="Drop a player">
    <p class="muted">
      Pick them in Live and choose a fault. The report says how your server and client took it.
    </p>
  </Step>
</Steps>
