<!-- @component A list that, when long, shows only its ends and the rows around its anchors. -->
<script lang="ts" generics="Row">
  import UnfoldVertical from '@lucide/svelte/icons/unfold-vertical';
  import type { Snippet } from 'svelte';
  import Button from '../../../ui/Button.svelte';
  import { formatCount } from '../../../ui/format';
  import { fold } from './fold';

  interface Props {
    label: string;
    rows: readonly Row[];
    /** Indices of the rows that must show. */
    anchors?: readonly number[];
    children: Snippet<[Row, index: number]>;
  }

  let { label, rows, anchors = [], children }: Props = $props();

  const firstReach = 10;
  const moreReach = 50;

  let reach = $state(firstReach);
  const parts = $derived(fold(rows, [0, ...anchors, rows.length - 1], reach));
</script>

<ol aria-label={label}>
  {#each parts as part (part.index)}
    <li>
      {#if 'row' in part}
        {@render children(part.row, part.index)}
      {:else}
        <div class="fold">
          <Button small variant="quiet" icon={UnfoldVertical} onclick={() => (reach += moreReach)}>
            {formatCount(part.hidden)} more
          </Button>
        </div>
      {/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    padding: 0;
    list-style: none;
  }

  .fold {
    padding: 2px var(--space-2);
    border-block: 1px dashed var(--border);
  }
</style>
