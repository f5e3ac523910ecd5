<script lang="ts">
  import { route } from '../../../shell/route.svelte';
  import CodeBlock from '../../../ui/CodeBlock.svelte';
  import type { EngineGuide } from './guides';

  let { guide }: { guide: EngineGuide } = $props();

  // A link to another guide keeps the source, which the build cannot know.
  const withLinks = (html: string) =>
    html.replace(/data-stack="(.+?)"/g, (_, stack: string) => `href="${route.with({ stack })}"`);
</script>

<article class="stack" aria-label={guide.title}>
  <h3>{guide.title}</h3>
  {#each guide.parts as part (part)}
    {#if 'code' in part}
      <CodeBlock code={part.code} label={part.label} maxHeight="none" />
    {:else}
      <!-- eslint-disable-next-line svelte/no-at-html-tags -- the project's own guides, and no user's text -->
      {@html withLinks(part.html)}
    {/if}
  {/each}
</article>

<style>
  article {
    max-width: 940px;
    margin-top: var(--space-2);
    overflow-wrap: anywhere;
  }

  h3 {
    font-size: var(--text-lg);
  }

  article :global {
    h4 {
      margin-top: var(--space-2);
    }

    ul {
      padding-left: var(--space-5);
    }

    :not(pre) > code {
      padding: 1px 3px;
      border-radius: 4px;
      background: var(--hover);
    }

    table {
      border-collapse: collapse;
    }

    th,
    td {
      padding: 6px var(--space-3) 6px 0;
      border-bottom: 1px solid var(--border);
      text-align: left;
      vertical-align: top;
    }

    th {
      min-width: 88px;
      color: var(--text-muted);
      font-size: var(--text-sm);
      font-weight: 500;
    }
  }
</style>
