<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import { reportsHref } from '../inbox/links';

  let { issue }: { issue: Schemas['NotedIssue'] } = $props();
</script>

<Card title="Where it concentrates">
  {#each issue.concentration as hotspot (hotspot.query)}
    <div class="hotspot">
      <div class="small muted">{hotspot.attribute}</div>
      <a href={reportsHref(`issue:${issue.id} ${hotspot.query}`)}>{hotspot.summary}</a>
      <div class="bar" data-tone="accent" title="This issue" style:--share="{hotspot.share * 100}%"></div>
      <div
        class="bar"
        data-tone="neutral"
        title="All drops"
        style:--share="{hotspot.base_share * 100}%"
      ></div>
    </div>
  {:else}
    <p class="small muted">
      No platform, build or other attribute stands out from the rest of this source's drops.
    </p>
  {/each}
</Card>

<style>
  .hotspot {
    overflow-wrap: anywhere;
  }

  .bar {
    height: 5px;
    margin-top: 3px;
    border-radius: 3px;
    background: linear-gradient(to right, var(--tone-mark) var(--share), var(--hover) 0);
  }
</style>
