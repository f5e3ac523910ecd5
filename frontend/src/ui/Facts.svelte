<!-- @component Names with their values. One with no value is left out. -->
<script lang="ts" module>
  export interface Fact {
    name: string;
    value: string | false | undefined;
    href?: string;
  }
</script>

<script lang="ts">
  let { facts }: { facts: Fact[] } = $props();
</script>

<dl>
  {#each facts.filter((fact) => fact.value) as { name, value, href } (name)}
    <dt class="muted">{name}</dt>
    <dd>
      {#if href}<a {href}>{value}</a>{:else}{value}{/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(50%) minmax(0, 1fr);
    gap: 6px var(--space-3);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  dd {
    text-align: right;
  }
</style>
