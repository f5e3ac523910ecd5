<!-- @component Asks what the game is built on, and shows the guide for that. -->
<script lang="ts">
  import { route } from '../../../shell/route.svelte';
  import Button from '../../../ui/Button.svelte';
  import Card from '../../../ui/Card.svelte';
  import GuideText from './GuideText.svelte';
  import { guides } from './guides';

  const chosen = $derived(guides.find(({ stack }) => stack === route.param('stack')));
</script>

<Card title="What is your game built on?">
  {#snippet actions()}
    {#if chosen}
      <Button onclick={() => route.go(route.with({ stack: undefined }))}>Close the guide</Button>
    {/if}
  {/snippet}
  <nav class="row" aria-label="Guides">
    {#each guides as guide (guide.stack)}
      <a href={route.with({ stack: guide.stack })} aria-current={guide === chosen}>{guide.title}</a>
    {/each}
  </nav>
  {#if chosen}{#key chosen}<GuideText guide={chosen} />{/key}{/if}
</Card>

<style>
  a {
    display: flex;
    align-items: center;
    min-height: var(--control-height);
    padding: 0 10px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    color: var(--text);
    font-size: var(--text-sm);
    font-weight: 500;
    text-decoration: none;
  }

  a:hover {
    background: var(--hover);
  }

  a[aria-current='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
