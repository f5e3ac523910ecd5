<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import { formatName, shortId } from '../../../ui/format';
  import { type Axis, formatOffset } from './axis';
  import Folded from './Folded.svelte';
  import Lane from './Lane.svelte';
  import Mark from './Mark.svelte';

  let { tokens, axis }: { tokens: Schemas['DiagnoseTokenBar'][]; axis: Axis } = $props();

  /** The latest attempts are the ones that decide, and more would not be told apart. */
  const mostAttempts = 20;
</script>

<Folded label="Tokens" rows={tokens} anchors={[tokens.findIndex((token) => token.presented_ms)]}>
  {#snippet children(token)}
    {const {
      issued_ms: issued,
      expires_ms: expires,
      presented_ms: presented = [],
      refused,
    } = $derived(token)}
    <Lane
      name={token.session ? `Token of ${shortId(token.session)}` : 'Token'}
      id={token.fingerprint}
      notes={[
        expires === undefined ? 'Expiry unknown' : `Expires at ${formatOffset(expires)}`,
        refused ? `Refused: ${formatName(refused).toLowerCase()}` : presented.length > 0 && 'Presented',
      ]}
    >
      {#if issued !== undefined || expires !== undefined}
        <Mark
          {axis}
          tone="accent"
          look={expires === undefined ? 'dashed' : 'solid'}
          label={expires === undefined ? 'Issued' : 'Valid'}
          from={issued ?? -Infinity}
          to={expires ?? Infinity}
        />
      {/if}
      {#each presented.slice(-mostAttempts) as at, index (index)}
        <Mark {axis} tone={refused ? 'bad' : 'accent'} label="Presented at {formatOffset(at)}" from={at} />
      {/each}
    </Lane>
  {/snippet}
</Folded>
