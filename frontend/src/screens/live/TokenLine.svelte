<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { formatCountdown } from '../../ui/format';

  let { token, now }: { token: Schemas['Token'] | undefined; now: number } = $props();

  const left = $derived(token?.expires_at ? Date.parse(token.expires_at) - now : undefined);
</script>

{#if token?.fingerprint}
  <p class="muted numeric truncate" title="Token fingerprint {token.fingerprint}">
    <code>{token.fingerprint.slice(0, 8)}</code>
    {#if left !== undefined}
      <span class={{ expired: left <= 0 }}>{left > 0 ? `${formatCountdown(left)} left` : 'expired'}</span>
    {/if}
  </p>
{/if}

<style>
  p,
  code {
    font-size: var(--text-xs);
  }

  code {
    margin-right: 3px;
  }

  .expired {
    color: var(--bad);
  }
</style>
