<!-- @component Waits for the first data to come one way, and turns green when it has. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Spinner from '../../ui/Spinner.svelte';
  import Time from '../../ui/Time.svelte';
  import { reportsHref } from '../inbox/links';
  import type { Way } from './ways';

  let { way, intake }: { way: Way; intake: Schemas['InboxIntake'] | undefined } = $props();
</script>

<Notice tone={intake ? 'good' : 'neutral'}>
  {#if intake}
    <strong>Connected.</strong>
    <span aria-live="off">Latest {way.brings}: <Time at={intake.last_at} />.</span>
  {:else}
    Waiting for the first {way.brings}.
  {/if}
  {#snippet actions()}
    {#if !intake}
      <Spinner />
    {:else if way.brings === 'event'}
      <a href={route.href('/live')}>See it in Live</a>
    {:else}
      <a href={reportsHref('')}>See it in the Inbox</a>
    {/if}
  {/snippet}
</Notice>
