<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatPercent } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import type { Tuning } from './figures';

  type Terms = Schemas['Terms'];

  interface Props {
    tuning: Tuning;
    ontarget: (share: string) => void;
    /** Shows limits in the what-if. */
    ontry: (terms: Terms) => void;
    /** Opens the preview of terms that the what-if cannot show. */
    onapply: (terms: Terms, trial: boolean) => void;
  }

  let { tuning, ontarget, ontry, onapply }: Props = $props();

  const titles = {
    grace: 'Grace period',
    trial: 'Try a longer grace period',
    token_lifetime: 'Token lifetime',
    token_kicks: 'Tokens expire too soon',
    cluster: 'Near misses',
    heartbeat: 'Heartbeat timeout',
    clients_give_up: 'Clients give up early',
  };
  const targets = $derived(
    [...new Set([0.8, 0.9, 0.95, 0.98, 0.99, tuning.target])].map((share) => ({
      value: String(share),
      label: `Save ${formatPercent(share)}`,
    })),
  );
</script>

<Card title="Advice">
  {#snippet actions()}
    <Select
      label="Share to save"
      hideLabel
      options={targets}
      bind:value={() => String(tuning.target), ontarget}
    />
  {/snippet}
  {#each tuning.caveats as { kind, text } (kind)}
    <Notice tone="warn"><span class="small">{text}</span></Notice>
  {/each}
  {#each tuning.advice as { kind, text, terms } (kind)}
    <article>
      <div class="row">
        <h3>{titles[kind]}</h3>
        {#if terms && (kind === 'trial' || kind === 'heartbeat')}
          <Button
            small
            denied={access.denied('set_policy') ??
              (tuning.grace_told && terms.grace_ms
                ? 'Lengthen it on the tapped server, then under Connect.'
                : undefined)}
            onclick={() => onapply(terms, kind === 'trial')}
          >
            {kind === 'trial' ? 'Start a trial…' : 'Apply…'}
          </Button>
        {:else if terms}
          <Button small onclick={() => ontry(terms)}>Try it</Button>
        {/if}
      </div>
      <p class="muted">{text}</p>
    </article>
  {/each}
</Card>

<style>
  article + article {
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }

  .row {
    justify-content: space-between;
    margin-bottom: 2px;
  }
</style>
