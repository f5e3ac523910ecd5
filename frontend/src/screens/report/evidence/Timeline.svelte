<!-- @component The handshake, the sessions with their tokens, and the gap, all on one axis. -->
<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import Card from '../../../ui/Card.svelte';
  import { Axis, formatOffset } from './axis';
  import Gap from './Gap.svelte';
  import Handshake from './Handshake.svelte';
  import Sessions from './Sessions.svelte';
  import Tokens from './Tokens.svelte';

  let { explanation, title }: { explanation: Schemas['DiagnoseExplanation']; title: string } = $props();

  const tickWidth = 64;

  const { steps, findings, sessions, tokens, gap } = $derived(explanation);
  const axis = $derived(new Axis(explanation.from_ms, explanation.to_ms));
  let ruler = $state.raw<DOMRectReadOnly>();
</script>

{#snippet heading(text: string)}
  <div class="heading">
    <h3 class="small">{text}</h3>
    <div class="ruler muted numeric" aria-hidden="true" bind:contentRect={ruler}>
      {#each axis.ticks((ruler?.width ?? 0) / tickWidth) as tick (tick)}
        <span style:left="{axis.percent(tick)}%">{tick === 0 ? 'drop' : formatOffset(tick)}</span>
      {/each}
    </div>
  </div>
{/snippet}

<Card {title} flush>
  <div class="timeline" style:--drop="{axis.percent(0)}%">
    {#if steps.length > 0}
      {@render heading('Handshake')}
      <Handshake {steps} {findings} {axis} />
    {/if}
    {#if sessions.length + tokens.length > 0}
      {@render heading('Sessions and tokens')}
      <Sessions {sessions} {axis} />
      <Tokens {tokens} {axis} />
    {/if}
    {#if gap}
      {@render heading('Gap against grace period')}
      <Gap {gap} {axis} />
      <p class="small muted">{gap.summary}</p>
    {/if}
  </div>
</Card>

<style>
  .timeline {
    --lane-columns: minmax(0, 40%) minmax(0, 1fr) 76px;

    padding-bottom: var(--space-2);
  }

  .heading {
    display: grid;
    grid-template-columns: var(--lane-columns);
    column-gap: var(--space-3);
    margin-block: var(--space-2) 2px;
    padding: var(--space-1) var(--space-4);
    border-block: 1px solid var(--border);
    background: var(--sunken);
  }

  .heading:first-child {
    margin-top: 0;
    border-top: 0;
  }

  .ruler {
    position: relative;
    font-size: var(--text-xs);
  }

  .ruler span {
    position: absolute;
    top: 50%;
    translate: -50% -50%;
    white-space: nowrap;
  }

  p {
    padding: var(--space-1) var(--space-4);
  }
</style>
