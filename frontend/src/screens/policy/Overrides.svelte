<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import type { Row } from './form';
  import OverrideFields from './OverrideFields.svelte';

  interface Props {
    overrides: Row[];
    /** The grace period only describes a tapped server, so an override cannot set it. */
    graceTold: boolean;
    onchange: (overrides: Row[]) => void;
  }

  let { overrides, graceTold, onchange }: Props = $props();

  const add = () =>
    onchange([...overrides, { players: 'connection:cellular', grace_ms: graceTold ? undefined : 60_000 }]);
  const raise = (override: Row, index: number) =>
    onchange(overrides.toSpliced(index, 1).toSpliced(index - 1, 0, override));
</script>

<Card
  title="Overrides"
  description="Other terms for some players. Each value comes from the first that matches and sets it."
>
  {#snippet actions()}<Button icon={Plus} onclick={add}>Add override</Button>{/snippet}
  {#each overrides as override, index (index)}
    <fieldset aria-label="Override {index + 1}">
      <OverrideFields
        {override}
        {graceTold}
        onchange={(changed) => onchange(overrides.with(index, changed))}
      />
      <div class="order">
        <Button
          variant="quiet"
          icon={Trash}
          label="Remove"
          onclick={() => onchange(overrides.toSpliced(index, 1))}
        />
        {#if index > 0}
          <Button variant="quiet" icon={ArrowUp} label="Move up" onclick={() => raise(override, index)} />
        {/if}
      </div>
    </fieldset>
  {:else}
    <p class="muted">None. Add one to give, say, cellular players a longer grace period.</p>
  {/each}
</Card>

<style>
  fieldset {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: var(--space-2);
  }

  fieldset + fieldset {
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }

  .order {
    display: flex;
    flex-direction: column;
    padding-top: 22px;
  }
</style>
