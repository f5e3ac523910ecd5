<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { formatClock, formatDuration, formatName } from '../../ui/format';
  import StateBadge from '../../ui/StateBadge.svelte';
  import CaptureSummary from './CaptureSummary.svelte';
  import type { Injections } from './injections.svelte';
  import TokenLine from './TokenLine.svelte';

  interface Props {
    player: Schemas['Player'] | undefined;
    /** Undefined until the server has answered this selection. */
    captures: Schemas['LiveCapture'][] | undefined;
    injections: Injections;
    now: number;
  }

  let { player, captures, injections, now }: Props = $props();

  const mostDrops = 10;
</script>

<h3>Recent drops</h3>
<ul>
  {#each captures?.slice(0, mostDrops) ?? [] as capture (capture.id)}
    <li>
      <p class="small muted numeric">{formatClock(capture.at)}<br />{formatName(capture.fault ?? '')}</p>
      <CaptureSummary {capture} open={injections.keepsOpen(capture.id)} named={!player} />
    </li>
  {:else}
    <li class="small muted none">
      {#if captures}
        <p>None to list. Earlier drops are in the <a href={route.href('/inbox')}>Inbox</a>.</p>
      {:else}
        Not known until Rejoin answers.
      {/if}
    </li>
  {/each}
</ul>

{#if player}
  {#if player.attributes}
    <h3>Attributes</h3>
    <ul>
      {#each Object.entries(player.attributes) as [name, value] (name)}
        <li class="small step"><span class="muted">{name}</span>{value}</li>
      {/each}
    </ul>
  {/if}

  <h3>Sessions</h3>
  <ul>
    {#each player.sessions.toReversed() as session (session)}
      <li>
        <p class="small muted numeric">{formatClock(session.opened_at)}</p>
        <div>
          <div class="row small">
            <code class="truncate">{session.id}</code>
            {session.ended_at ? formatName(session.reason ?? 'ended') : session.ghost ? 'Ghost' : 'Open'}
            {#if session.overlap_ms}
              <StateBadge state="duplicate" label="Overlap {formatDuration(session.overlap_ms)}" />
            {/if}
          </div>
          <TokenLine token={session.token} {now} />
        </div>
      </li>
    {/each}
  </ul>

  <h3>Steps</h3>
  <ul>
    {#each player.steps.toReversed() as mark (mark)}
      <li class="small step">
        <span class="muted numeric">{formatClock(mark.at)}</span>
        <span>{formatName(mark.step)} <span class="muted">{mark.reason ?? mark.fault}</span></span>
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    padding: 0;
  }

  li {
    display: grid;
    grid-template-columns: 68px minmax(0, 1fr);
    gap: var(--space-2);
    padding: var(--space-2) 0;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }

  .none {
    display: block;
  }

  .step {
    padding: 3px 0;
  }

  h3 {
    margin-bottom: -6px;
  }
</style>
