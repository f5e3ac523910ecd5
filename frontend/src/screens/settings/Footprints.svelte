<!-- @component What erasing a player takes from each source, and what it leaves. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';

  type Footprint = Schemas['InboxFootprint'];

  let { footprints }: { footprints: Footprint[] } = $props();

  function contents({ reports, events, actions }: Footprint): string {
    const activity = actions > 0 ? [`${formatCount(actions, 'row')} of Activity`] : [];
    return [formatCount(reports, 'report'), formatCount(events, 'event'), ...activity].join(', ');
  }
</script>

<section class="stack" aria-label="What will go">
  {#each footprints as found (found.source)}
    <div class="source">
      <h3>In {found.source}</h3>
      {#if found.names.length > 0}
        <p class="names">
          <span class="muted">Known as</span>
          {#each found.names as name (name)}<code>{name}</code>{/each}
        </p>
        <p>{contents(found)}</p>
      {/if}
      {#if found.mentions > 0}
        <p class="muted">
          ERASED takes the name’s place in {formatCount(found.mentions, 'text')}: notes, alerts, saved cases
          or names of imports.
        </p>
      {/if}
      {#if found.unreadable}<p class="muted">Some damaged events may be anyone’s, and go too.</p>{/if}
      {#each found.kept ?? [] as reason (reason)}<Notice tone="warn">{reason}</Notice>{/each}
    </div>
  {/each}
  <p>They also leave Live and any checklist. This cannot be undone.</p>
</section>

<style>
  .source {
    display: grid;
    gap: var(--space-1);
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }

  .names {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: var(--space-1) var(--space-2);
  }

  code {
    padding: 0 var(--space-1);
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
