<script lang="ts">
  import Spinner from './Spinner.svelte';

  let { label = 'Loading' }: { label?: string } = $props();
</script>

<div class="row muted" role="status"><Spinner />{label}</div>

<style>
  /* It waits before it shows, so a quick answer does not flicker. */
  div {
    justify-content: center;
    padding: 40px;
    animation: appear 0s 0.25s backwards;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
