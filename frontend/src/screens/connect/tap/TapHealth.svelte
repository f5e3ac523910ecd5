<!-- @component What passes through a tap and, when it is not working, why. -->
<script lang="ts">
  import { access } from '../../../api/access.svelte';
  import { Action } from '../../../api/action.svelte';
  import Button from '../../../ui/Button.svelte';
  import { formatBytes, formatCount } from '../../../ui/format';
  import Notice from '../../../ui/Notice.svelte';
  import { toastError } from '../../../ui/toast.svelte';
  import { settingsOf, type Tap, type TapSettings, taps } from './taps.svelte';

  /** With `brief`, fields that could name a player are offered only when needed, and folded. */
  let { tap, brief = false }: { tap: Tap; brief?: boolean } = $props();

  const health = $derived(tap.health);
  const denied = $derived(access.denied('administer'));
  const plain = $derived(taps.protocols.some(({ name, plain }) => plain && name === health?.protocol));
  const nameless = $derived(tap.player_by ? Boolean(health?.problem) : plain || Boolean(health?.unmatched));

  const changing = new Action(
    (change: Partial<TapSettings>) => taps.save(tap.source, { ...settingsOf(tap), ...change }),
    toastError,
  );
</script>

<div class="stack" role="group" aria-label="Health of the tap">
  {#if !health}
    <Notice tone="bad">
      <strong>The tap is not running:</strong>
      {tap.problem}
      {#snippet actions()}
        <Button small {denied} busy={changing.busy} onclick={() => changing.run({})}>Try again</Button>
      {/snippet}
    </Notice>
  {:else}
    <ul class="figures small muted">
      <li>
        {#if health.recognised}Recognised{:else}Reading{/if}
        <strong>{taps.titleOf(health.protocol)}</strong>
      </li>
      <li>
        <strong>{formatCount(health.connections)}</strong> open of {formatCount(
          health.accepted,
          'connection',
        )}
      </li>
      <li><strong>{formatBytes(health.bytes_to_server)}</strong> to the server</li>
      <li><strong>{formatBytes(health.bytes_to_client)}</strong> to clients</li>
    </ul>

    {#if health.problem}
      <Notice tone={health.upstream_error ? 'bad' : 'warn'}>
        {health.problem}
        {#snippet actions()}
          {#if health.looks_like}
            <Button
              small
              {denied}
              busy={changing.busy}
              onclick={() => changing.run({ protocol: health.looks_like, format: undefined })}
            >
              Read it as {taps.titleOf(health.looks_like)}
            </Button>
          {/if}
        {/snippet}
      </Notice>
    {/if}

    {#if health.fields?.length && (nameless || !brief)}
      <details open={nameless && !brief}>
        <summary class="small">Which field names the player?</summary>
        <p class="small muted">
          Clients' first messages hold these. Choosing one restarts the tap, which disconnects its players.
        </p>
        <div class="row">
          {#each health.fields as field (field)}
            <Button small {denied} onclick={() => changing.run({ player_by: field })}>
              <span class="mono truncate">{field}</span>
            </Button>
          {/each}
        </div>
      </details>
    {/if}
  {/if}
</div>

<style>
  .stack {
    gap: var(--space-2);
  }

  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1) var(--space-4);
    padding: 0;
    list-style: none;
    font-variant-numeric: tabular-nums;
  }

  .figures strong {
    color: var(--text);
  }

  summary {
    cursor: pointer;
  }

  details > * + * {
    margin-top: var(--space-2);
  }

  .mono.truncate {
    max-width: 32ch;
  }
</style>
