<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { inFormWords } from '../../api/errors';
  import { formatCount } from '../../ui/format';

  let { problems, name }: { problems: Schemas['IngestProblem'][]; name: string } = $props();

  const placeOf = ({ file, line }: Schemas['IngestProblem']) =>
    `${file && file !== name ? `${file}, line` : 'Line'} ${formatCount(line)}`;
</script>

{#if problems.length > 0}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a box that scrolls must take focus) -->
  <ul class="small" tabindex="0" aria-label="Bad rows of {name}">
    {#each problems as problem (problem)}
      <li>
        <span class="muted numeric">{placeOf(problem)}</span>
        {inFormWords(problem.error)}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    max-height: 160px;
    padding: var(--space-2) var(--space-3);
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    list-style: none;
    overflow-wrap: anywhere;
  }

  span {
    display: inline-block;
    min-width: 56px;
  }
</style>
