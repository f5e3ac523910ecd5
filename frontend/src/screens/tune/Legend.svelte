<script lang="ts" module>
  export interface Series {
    label: string;
    colour: `--${string}`;
    /** A figure shown after the label. */
    figure?: string;
  }
</script>

<script lang="ts">
  let { series }: { series: Series[] } = $props();
</script>

<ul class="row small">
  {#each series as { label, colour, figure } (label)}
    <li>
      <span class="swatch" style:background="var({colour})"></span>
      <span class="muted">{label}</span>
      {#if figure}<strong class="numeric">{figure}</strong>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    gap: var(--space-1) var(--space-4);
    padding: 0;
  }

  li {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .swatch {
    width: 8px;
    height: 8px;
    border-radius: 2px;
  }
</style>
