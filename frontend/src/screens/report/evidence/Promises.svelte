<!-- @component The promises of one drop at a glance, then what broke and what to send. -->
<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import Card from '../../../ui/Card.svelte';
  import FieldNames from '../../../ui/FieldNames.svelte';
  import { formatName } from '../../../ui/format';
  import { lookOf } from '../../../ui/states';

  let { promises, title }: { promises: Schemas['DiagnosePromiseRow'][]; title: string } = $props();

  const standings = ['broken', 'unproven', 'kept'] as const;

  const withStanding = (wanted: string) => promises.filter(({ standing }) => standing === wanted);
  const tally = $derived(
    standings
      .filter((standing) => withStanding(standing).length > 0)
      .map((standing) => `${withStanding(standing).length} ${standing}`)
      .join(', '),
  );
  const notes = $derived(
    [...withStanding('broken'), ...withStanding('unproven')].filter((row) => row.broken_by ?? row.send),
  );
</script>

<Card {title} description={tally}>
  <ul>
    {#each promises as { name, title, means, standing } (name)}
      {const look = $derived(lookOf(standing))}
      <li class={standing} data-tone={look.tone} title={means}>
        <strong>{title}</strong>
        <span class="small"><look.icon size={13} aria-hidden="true" /> {formatName(standing)}</span>
      </li>
    {/each}
  </ul>
  {#if notes.length > 0}
    <dl class="small">
      {#each notes as { name, title, means, broken_by, send } (name)}
        <dt>{title}</dt>
        <dd>
          {#if broken_by}
            {means} <strong>Broken: {broken_by.join('; ')}.</strong>
          {:else}
            <FieldNames text="Send {send}." />
          {/if}
        </dd>
      {/each}
    </dl>
  {/if}
</Card>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(88px, 11%), 1fr));
    gap: 6px;
    padding: 0;
  }

  li {
    display: grid;
    padding: 6px;
    white-space: nowrap;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  li span {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    color: var(--tone);
  }

  .broken {
    border-color: var(--tone-mark);
    background: var(--tone-soft);
  }

  .unproven {
    border-style: dashed;
    border-color: var(--border-strong);
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: var(--space-1) var(--space-4);
    margin: 0;
  }

  dt {
    font-weight: 600;
  }

  dd {
    margin: 0;
    color: var(--text-muted);
  }

  dd strong {
    color: var(--bad);
    font-weight: 500;
  }
</style>
