<!-- @component Trying other limits on the drops at hand, and applying them. The proposal is kept in the address. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import AdviceList from './AdviceList.svelte';
  import ApplyDialog from './ApplyDialog.svelte';
  import { differs, type Limits, pointAt, sameLimits, splitAt, type Tuning } from './figures';
  import SplitTable from './SplitTable.svelte';
  import TradeOff from './TradeOff.svelte';
  import WhatIf from './WhatIf.svelte';

  interface Props {
    tuning: Tuning;
    period_ms?: number;
    onpolicychange: () => void;
  }

  let { tuning, period_ms, onpolicychange }: Props = $props();

  /** Set while a limit is being moved. The address, and so the request, follows on release. */
  let moving = $state.raw<Partial<Limits>>();
  let applying = $state.raw<{ terms: Schemas['Terms']; trial: boolean }>();

  const figure = (name: keyof Limits) => Number(route.param(name)) || undefined;
  /** Only the limits that were moved. */
  const moved = $derived(
    changesIn({ grace_ms: figure('grace_ms'), token_lifetime_ms: figure('token_lifetime_ms'), ...moving }),
  );
  const limits = $derived({
    grace_ms: moved.grace_ms ?? tuning.now.grace_ms,
    token_lifetime_ms: moved.token_lifetime_ms ?? tuning.now.token_lifetime_ms,
  });
  const unchanged = $derived(!moved.grace_ms && !moved.token_lifetime_ms);
  const graceIsTold =
    'This grace period only describes the tapped server. Change it there, then under Connect.';

  /** Leaves out a limit that every one of these players has already. */
  function changesIn(wanted: Partial<Limits>): Partial<Limits> {
    const change = (name: keyof Limits) =>
      wanted[name] === tuning.now[name] && !differs(tuning, name) ? undefined : wanted[name];
    return { grace_ms: change('grace_ms'), token_lifetime_ms: change('token_lifetime_ms') };
  }

  function propose(next: Partial<Limits>) {
    route.set(changesIn(next));
    moving = undefined;
  }
</script>

{#if tuning.grace_told}<Notice>{graceIsTold} You can try others here, but not apply them.</Notice>{/if}

<div class="grid">
  <WhatIf
    {tuning}
    {limits}
    {moved}
    proposed={pointAt(tuning, limits) ?? tuning}
    onmove={(next) => (moving = { ...moving, ...next })}
    onrelease={() => propose(moved)}
  >
    {#snippet actions()}
      <Button
        variant="quiet"
        denied={unchanged ? 'Nothing has been moved.' : undefined}
        onclick={() => propose({})}
      >
        Reset
      </Button>
      <Button
        variant="primary"
        denied={access.denied('set_policy') ??
          (unchanged ? 'Move a limit first.' : undefined) ??
          (tuning.grace_told && moved.grace_ms ? graceIsTold : undefined)}
        onclick={() => (applying = { terms: moved, trial: false })}
      >
        Apply…
      </Button>
    {/snippet}
  </WhatIf>
  <AdviceList
    {tuning}
    ontarget={(target) => route.set({ target })}
    ontry={propose}
    onapply={(terms, trial) => (applying = { terms, trial })}
  />
</div>

<div class="pair">
  <TradeOff curve={tuning.grace_curve} now={tuning.now.grace_ms} proposed={limits.grace_ms} />
  <Card
    title="Split"
    description="The share saved and the idle time per drop, by attribute."
    flush={!!tuning.split}
  >
    {#snippet actions()}
      {#if tuning.split}
        <Select
          label="Split by"
          hideLabel
          options={tuning.attributes.map((value) => ({ value, label: formatName(value) }))}
          bind:value={() => tuning.split?.attribute ?? '', (split) => route.set({ split })}
        />
      {/if}
    {/snippet}
    {#if tuning.split}
      <SplitTable split={splitAt(tuning, tuning.split, limits)} moving={!sameLimits(tuning, limits)} />
    {:else}
      <p class="muted">
        These drops have no attributes. Send <code>platform</code>, <code>connection</code> or any other.
      </p>
    {/if}
  </Card>
</div>

{#if applying}
  <ApplyDialog
    {...applying}
    audience={tuning.audience}
    {period_ms}
    split={tuning.split?.attribute}
    onclose={() => (applying = undefined)}
    onconflict={onpolicychange}
    onapplied={() => {
      applying = undefined;
      propose({});
      onpolicychange();
    }}
  />
{/if}

<style>
  .grid,
  .pair {
    display: grid;
    gap: var(--space-4);
  }

  @media (min-width: 1100px) {
    .grid {
      grid-template-columns: minmax(0, 1fr) max(340px, 30%);
    }

    .pair {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
