<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import type { Override } from './changes';
  import OverrideFields from './OverrideFields.svelte';

  let { overrides, onchange }: { overrides: Override[]; onchange: (overrides: Override[]) => void } =
    $props();

  const add = () => onchange([...overrides, { when: { connection: 'cellular' }, grace_ms: 60_000 }]);
  const raise = (override: Override, index: number) =>
    onchange(overrides.toSpliced(index, 1).toSpliced(index - 1, 0, override));
</script>

<Card title="Overrides" description="Other terms for some players. The first that matches applies.">
  {#snippet actions()}<Button icon={Plus} onclick={add}>Add override</Button>{/snippet}
  {#each overrides as override, index (index)}
    <fieldset aria-label="Override {index + 1}">
      <OverrideFields {override} onchange={(changed) => onchange(overrides.with(index, changed))} />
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
