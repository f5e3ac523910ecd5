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
    <div>
      <dt class="muted">{name}</dt>
      <dd>
        {#if href}<a {href}>{value}</a>{:else}{value}{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    gap: 6px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }

  div {
    display: flex;
    justify-content: space-between;
    gap: var(--space-3);
  }

  dt {
    flex: none;
    max-width: 60%;
  }

  dd {
    text-align: right;
  }
</style>
