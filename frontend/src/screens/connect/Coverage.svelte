<!-- @component Which findings the data so far can prove, and what to send for the rest. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import FieldNames from '../../ui/FieldNames.svelte';
  import { formatCount } from '../../ui/format';
  import { wishes } from './wishes';

  let { findings = [] }: { findings?: Schemas['DiagnoseCoverage'][] } = $props();

  const possible = $derived(findings.filter((finding) => finding.possible));
  const next = $derived(wishes(findings));
</script>

<Card
  title="What Rejoin can find"
  description={findings.length > 0
    ? `${possible.length} of ${findings.length} findings, from the data so far`
    : undefined}
>
  <ul>
    {#each [...possible, ...findings.filter((finding) => !finding.possible)] as finding (finding.name)}
      {const Icon = $derived(finding.possible ? CircleCheck : CircleDashed)}
      <li
        class={['finding small', { muted: !finding.possible }]}
        data-tone={finding.possible ? 'good' : 'neutral'}
      >
        <Icon
          size={13}
          color="var(--tone)"
          role="img"
          aria-label={finding.possible ? 'Possible:' : 'Not yet:'}
        />
        {finding.title}
      </li>
    {:else}
      <li class="finding small muted">
        Make a source and send to it, and this lists the findings that its data can prove.
      </li>
    {/each}
  </ul>
</Card>

{#if next.length > 0}
  <Card title="What to send next">
    {#each next as { send, helps } (send)}
      <details class="small">
        <summary>
          <FieldNames text={send} /> <span class="muted">({formatCount(helps.length, 'finding')})</span>
        </summary>
        <p class="muted">Needed for: {helps.join(', ')}</p>
      </details>
    {/each}
  </Card>
{/if}

<style>
  ul {
    padding: 0;
  }

  .finding {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding-block: 1px;
  }

  summary {
    cursor: pointer;
  }
</style>
