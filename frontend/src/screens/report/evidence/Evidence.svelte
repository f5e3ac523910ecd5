<!-- @component One drop: the verdict, the promises, then the evidence that bears most on it. Two fit side by side. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Schemas } from '../../../api/client';
  import Promises from './Promises.svelte';
  import States from './States.svelte';
  import Timeline from './Timeline.svelte';
  import Verdict from './Verdict.svelte';

  interface Props {
    explanation: Schemas['DiagnoseExplanation'];
    /** Tells its headings from those of another on the page, as "original" and "replay" do. */
    of?: string;
    /** Stands between the verdict and the evidence. */
    children?: Snippet;
  }

  let { explanation, of, children }: Props = $props();

  const [gravest, ...lesser] = $derived(explanation.findings);
  // Two side by side keep one order, so that like stands beside like.
  const stateFirst = $derived(!of && gravest?.evidence.paths !== undefined);
  const titled = (title: string) => (of ? `${title} of the ${of}` : title);
</script>

{#snippet states()}
  {#if explanation.states}<States states={explanation.states} title={titled('State')} />{/if}
{/snippet}

<div class="stack">
  <Verdict grade={explanation.class} sentence={explanation.verdict} fix={explanation.fix} {lesser}>
    <strong>{gravest?.title ?? 'No finding'}</strong>
  </Verdict>
  {#if explanation.promises.length > 0}
    <Promises promises={explanation.promises} title={titled('Promises')} />
  {/if}
  {@render children?.()}
  {#if stateFirst}{@render states()}{/if}
  {#if explanation.steps.length > 0 || explanation.gap}
    <Timeline {explanation} title={titled('Timeline')} />
  {/if}
  {#if !stateFirst}{@render states()}{/if}
</div>
