<script lang="ts">
  import { route } from '../../shell/route.svelte';
  import Issue from './Issue.svelte';

  const id = $derived(route.segments[1] ?? '');
</script>

<!-- Each issue starts afresh, so that no button, draft or late answer of one reaches the next. -->
{#key id}<Issue {id} />{/key}
