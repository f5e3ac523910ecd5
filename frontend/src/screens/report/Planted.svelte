<!-- @component Says of a simulated capture that its bugs were planted, and which ones show that way. -->
<script lang="ts">
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Notice from '../../ui/Notice.svelte';

  let { findings }: { findings: Schemas['Finding'][] } = $props();

  const bugs = load((signal) => body(api.GET('/api/v1/sources/sim/bugs', { signal })));
  const suspects = $derived(
    (bugs.data?.items ?? [])
      .filter(({ found_as }) => findings.some(({ name }) => name === found_as))
      .map(({ name }) => name),
  );
</script>

{#if suspects.length > 0}
  <Notice>
    The simulated server does this only with a bug planted, such as {suspects.join(' or ')}. A bug stays in
    its match until it is removed in Live.
  </Notice>
{/if}
