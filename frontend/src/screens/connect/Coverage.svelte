<!-- @component Which promises the data so far can judge, and what to send for the rest. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import FieldNames from '../../ui/FieldNames.svelte';
  import { nextEvidence } from './nextEvidence';

  let { coverage }: { coverage?: Schemas['Coverage'] } = $props();

  const { promises = [], findings = [] } = $derived<Partial<Schemas['Coverage']>>(coverage ?? {});
  const shown = $derived(promises.filter((promise) => promise.shown));
  const next = $derived(nextEvidence(promises, findings));
</script>

{#snippet mark(possible: boolean)}
  {const Icon = $derived(possible ? CircleCheck : CircleDashed)}
  <span class="mark" data-tone={possible ? 'good' : 'neutral'}>
    <Icon size={13} color="var(--tone)" role="img" aria-label={possible ? 'Possible:' : 'Not yet:'} />
  </span>
{/snippet}

{#snippet findingsOf(promise: string | undefined)}
  <ul>
    {#each findings.filter((finding) => finding.promise === promise) as { name, title, possible } (name)}
      <li class={{ muted: !possible }}>{@render mark(possible)} {title}</li>
    {/each}
  </ul>
{/snippet}

<Card
  title="What Rejoin can prove"
  description={coverage && `${shown.length} of ${promises.length} promises, from the data so far`}
>
  <div class="small">
    {#each promises as promise (promise.name)}
      <details>
        <summary>
          {@render mark(promise.shown)}
          {promise.title}
          {#if !promise.shown}<span class="muted">not shown</span>{/if}
        </summary>
        <p class="muted">{promise.means}</p>
        {@render findingsOf(promise.name)}
      </details>
    {:else}
      <p class="muted">Make a source and send to it, and this lists the promises that its data can prove.</p>
    {/each}
    {#if coverage}
      <details>
        <summary class="muted">Other findings</summary>
        {@render findingsOf(undefined)}
      </details>
    {/if}
  </div>
</Card>

{#if next.length > 0}
  <Card title="What to send next">
    {#each next as { send, promises, findings } (send)}
      <details class="small">
        <summary>
          <FieldNames text={send} />
          {#if promises.length > 0}<span class="muted">({promises.join(', ')})</span>{/if}
        </summary>
        <p class="muted">Needed for: {[...promises, ...findings].join(', ')}</p>
      </details>
    {/each}
  </Card>
{/if}

<style>
  ul,
  details > p {
    margin-block: 2px var(--space-1);
    padding-left: var(--space-4);
    list-style: none;
  }

  .mark :global(svg) {
    display: inline;
    vertical-align: -2px;
  }

  summary {
    padding-block: 1px;
    cursor: pointer;
  }
</style>
