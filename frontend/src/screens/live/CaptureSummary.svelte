<script lang="ts">
  import Flag from '@lucide/svelte/icons/flag';
  import { access } from '../../api/access.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { reportHref } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatName } from '../../ui/format';
  import StateBadge from '../../ui/StateBadge.svelte';
  import { getReportDrop } from './reporting';

  interface Props {
    capture: Pick<Schemas['LiveCapture'], 'id' | 'player'> & Partial<Schemas['LiveCapture']>;
    /** A fault still keeps the player away, so the report's outcome is not yet theirs. */
    open: boolean;
    named: boolean;
  }

  let { capture, open, named }: Props = $props();

  const reportDrop = getReportDrop();

  // Every frame brings a new object, but the report is fetched again only when this text changes.
  const revision = $derived(JSON.stringify(capture));
  const report = load(
    (signal) => {
      const { id } = JSON.parse(revision) as typeof capture;
      return body(api.GET('/api/v1/reports/{id}', { params: { path: { id } }, signal }));
    },
    { keep: true },
  );
  const findings = $derived(open ? [] : (report.data?.findings ?? []));
</script>

<div class="capture">
  <div class="row" aria-live="polite">
    {#if named}<strong class="truncate">{capture.player}</strong>{/if}
    {#if open}
      <StateBadge state="away" label="Not back yet" />
    {:else if capture.outcome}
      <StateBadge state={capture.outcome} />
    {/if}
    {#each findings as { name, class: state } (name)}
      <StateBadge {state} label={formatName(name)} />
    {:else}
      {#if capture.reason && !open}<span class="small muted">{formatName(capture.reason)}</span>{/if}
    {/each}
  </div>
  {#if findings[0] && !named}<p class="small">{findings[0].summary}</p>{/if}
  <div class="row links small">
    <a href={reportHref(capture.id)}>Open report</a>
    <Button
      small
      variant="quiet"
      icon={Flag}
      denied={access.denied('file_reports') ?? (open ? 'The drop has no outcome yet.' : undefined)}
      onclick={() => reportDrop(capture.id)}
    >
      Report this drop
    </Button>
  </div>
</div>

<style>
  .capture {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    overflow-wrap: anywhere;
  }

  .row {
    gap: 6px;
  }

  .links {
    justify-content: space-between;
    margin: -2px -6px -4px 0;
    font-weight: 500;
  }
</style>
