<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { saveFile } from '../../api/save';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import CopyButton from '../../ui/CopyButton.svelte';
  import { shortId } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Split from '../../ui/Split.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { inboxHref, reportsHref } from '../inbox/links';
  import { term } from '../inbox/search';
  import Details from './Details.svelte';
  import Evidence from './evidence/Evidence.svelte';
  import Planted from './Planted.svelte';
  import Related from './Related.svelte';

  const refreshMs = 3000;
  /** Later evidence, such as a ghost's end or a late return, revises a report for about this long. */
  const revisedForMs = 15 * 60_000;

  const id = $derived(route.segments[1] ?? '');

  const page = load((signal) => body(api.GET('/api/v1/reports/{id}', { params: { path: { id } }, signal })));
  const shown = $derived(page.data);
  poll(page, refreshMs, () => shown?.still_away ?? Date.now() - Date.parse(shown?.at ?? '') < revisedForMs);

  // A browser copies only straight from a click, so the ticket is kept ready.
  const revision = $derived(shown && `${shown.explanation.steps.length} ${shown.explanation.verdict}`);
  const ticket = load(async (signal) =>
    revision ? body(api.GET('/api/v1/reports/{id}/ticket', { params: { path: { id } }, signal })) : undefined,
  );

  const unreproducible = $derived(
    (shown?.timeline ?? shown?.gap_ms !== undefined) ? undefined : 'A replay needs a timeline or a gap.',
  );

  // The export's own bytes, since parsing them here would round large numbers in a state.
  const download = new Action(async () => {
    const query = { q: term('id', id), format: 'jsonl' } as const;
    await saveFile(
      `report-${id}.json`,
      await body(api.GET('/api/v1/export', { params: { query }, parseAs: 'blob' })),
    );
  }, toastError);

  $effect(() => sources.follow(shown?.source));
</script>

<PageHeader
  title={shown?.player ? `Report on ${shortId(shown.player)}` : 'Report'}
  parent={{ label: 'Inbox', href: inboxHref(reportsHref('')) }}
>
  {#if shown}
    {#if ticket.data}<CopyButton label="Copy as ticket" text={ticket.data.markdown} />{/if}
    <Button icon={Download} busy={download.busy} onclick={() => download.run()}>Download JSON</Button>
    <Button
      variant="primary"
      icon={FlaskConical}
      href={route.href(`/reproduce/${encodeURIComponent(id)}`)}
      denied={access.denied('test') ?? unreproducible}
    >
      Reproduce
    </Button>
  {/if}
</PageHeader>

<div class="page">
  <Loaded from={page}>
    {#snippet children(report)}
      {#key report.id}
        <Split label="About this report">
          <Evidence explanation={report.explanation}>
            {#if report.still_away}
              <Notice tone="warn">
                An injected fault has kept the player away so far, so this may yet change.
              </Notice>
            {/if}
            {#if report.source === 'sim' && report.kind === 'capture'}
              <Planted findings={report.findings} />
            {/if}
            {#if report.message}<Card>
                <div class="message">
                  <MessageSquare size={14} role="img" aria-label="Message:" />
                  <p>{report.message}</p>
                </div>
              </Card>{/if}
          </Evidence>
          {#snippet aside()}
            <Related {report} />
            <Details {report} />
          {/snippet}
        </Split>
      {/key}
    {/snippet}
  </Loaded>
</div>

<style>
  .message {
    display: flex;
    gap: var(--space-2);
  }

  .message :global(svg) {
    margin-top: 3px;
  }

  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
